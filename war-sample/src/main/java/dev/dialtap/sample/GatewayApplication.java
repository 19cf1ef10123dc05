package dev.dialtap.sample;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** Serves the routes from the context root. */
@ApplicationPath("/")
public class GatewayApplication extends Application {}
