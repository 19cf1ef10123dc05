/** Ships the analytics log to a Kafka topic. Settings switch it on, and an application calls nothing here. */
@NullMarked
package dev.dialtap.kafka;

import org.jspecify.annotations.NullMarked;
