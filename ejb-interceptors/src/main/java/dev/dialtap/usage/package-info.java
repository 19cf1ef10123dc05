/** What a call is billed for: prices, the roll-up of call trees and background jobs, in memory or in Redis. */
@NullMarked
package dev.dialtap.usage;

import org.jspecify.annotations.NullMarked;
