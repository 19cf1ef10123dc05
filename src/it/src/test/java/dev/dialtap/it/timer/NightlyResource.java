package dev.dialtap.it.timer;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;

@Path("nightly")
@ApplicationScoped
public class NightlyResource {
    @Inject
    Nightly nightly;

    /** Answers with what the timer's call got. */
    @GET
    public String run(@QueryParam("client") Nightly.Way way, @QueryParam("url") String url) {
        return nightly.schedule(way, url).join();
    }
}
