/** Logs the model calls that an application makes through OkHttp. */
@NullMarked
package dev.dialtap.okhttp;

import org.jspecify.annotations.NullMarked;
