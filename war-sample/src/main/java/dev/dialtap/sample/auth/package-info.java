/** Who is calling: a key, a per-call key, a MicroProfile JWT or an opaque token. */
@NullMarked
package dev.dialtap.sample.auth;

import org.jspecify.annotations.NullMarked;
