/** Thin adapters between the servlet and Jakarta REST containers and a call. */
@NullMarked
package dev.dialtap.web;

import org.jspecify.annotations.NullMarked;
