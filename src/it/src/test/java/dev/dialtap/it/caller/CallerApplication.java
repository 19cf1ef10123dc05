package dev.dialtap.it.caller;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** An application that calls models with every client that has an adapter. */
@ApplicationPath("api")
public class CallerApplication extends Application {}
