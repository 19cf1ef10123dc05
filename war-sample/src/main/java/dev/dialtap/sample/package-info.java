/** A small LLM gateway that shows DialTap at work: how its parts are put together, started and stopped. */
@NullMarked
package dev.dialtap.sample;

import org.jspecify.annotations.NullMarked;
