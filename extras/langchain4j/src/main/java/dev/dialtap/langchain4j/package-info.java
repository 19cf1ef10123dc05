/** Logs the model calls that an application makes through LangChain4j. */
@NullMarked
package dev.dialtap.langchain4j;

import org.jspecify.annotations.NullMarked;
