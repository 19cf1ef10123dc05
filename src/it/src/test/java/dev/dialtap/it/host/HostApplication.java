package dev.dialtap.it.host;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** An application that knows nothing of DialTap, and so runs with it and without it. */
@ApplicationPath("api")
public class HostApplication extends Application {}
