package dev.dialtap.internal.rest;

import dev.dialtap.internal.liberty.RestClientBuilds;
import jakarta.annotation.Priority;
import jakarta.ws.rs.core.Configuration;

/**
 * The {@link RestCallFilter} that DialTap adds to a client by itself. It has a class of its own, since RESTEasy warns if
 * the application then registers a second filter of the same class.
 */
@Priority(Integer.MAX_VALUE)
public final class AddedRestCallFilter extends RestCallFilter {
    /**
     * Adds the filter to this application's clients as Liberty builds them, and returns an action that stops doing so.
     * Outside a REST request, RESTEasy replaces a client's filters with those of the server's first application, and no
     * standard hook runs after that. The client's list of registered classes is not replaced, so it still shows which
     * application the client belongs to.
     */
    static Runnable addAtEachBuild() {
        return RestClientBuilds.listen(builder -> {
            Configuration client = builder.getConfiguration();
            if (client.isRegistered(RestClientProvider.class) && !client.isRegistered(AddedRestCallFilter.class)) {
                builder.register(new AddedRestCallFilter());
            }
        });
    }

    @Override
    boolean actsFor(Configuration client) {
        return !client.isRegistered(RestCallFilter.class);
    }
}
