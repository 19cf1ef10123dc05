/** Takes files out of bodies as their bytes pass. */
@NullMarked
package dev.dialtap.internal.inline;

import org.jspecify.annotations.NullMarked;
