/** Adapters to servlets and Jakarta REST, which open a request's call and copy both bodies to it. */
@NullMarked
package dev.dialtap.internal.web;

import org.jspecify.annotations.NullMarked;
