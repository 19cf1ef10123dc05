package dev.dialtap.it.probe;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** An application that answers, and fails, in every way that Jakarta REST allows. */
@ApplicationPath("/api")
public class ProbeApplication extends Application {}
