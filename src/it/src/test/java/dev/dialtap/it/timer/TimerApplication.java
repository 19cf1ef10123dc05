package dev.dialtap.it.timer;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

@ApplicationPath("api")
public class TimerApplication extends Application {}
