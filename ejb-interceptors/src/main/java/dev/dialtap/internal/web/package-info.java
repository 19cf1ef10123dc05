/** Adapters to servlets and Jakarta REST, which open a request's call and show it both bodies. */
@NullMarked
package dev.dialtap.internal.web;

import org.jspecify.annotations.NullMarked;
