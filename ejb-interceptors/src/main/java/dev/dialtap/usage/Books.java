package dev.dialtap.usage;

import dev.dialtap.call.Entry;
import dev.dialtap.status.Faults;
import java.util.function.Consumer;

/** All that the accounts of one web module work with. */
record Books(
        Pricing pricing,
        Trees trees,
        Settlements settlements,
        Jobs jobs,
        Retries retries,
        Consumer<Entry> log,
        Limits limits,
        Faults faults) {}
