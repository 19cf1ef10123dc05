package dev.dialtap.it.stranger;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** Someone else's application. Nothing in this package knows of DialTap. */
@ApplicationPath("/")
public class ChatApplication extends Application {}
