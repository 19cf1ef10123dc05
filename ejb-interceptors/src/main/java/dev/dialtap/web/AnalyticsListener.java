package dev.dialtap.web;

import dev.dialtap.cdi.ModuleBeans;
import dev.dialtap.cdi.ServerFeature;
import dev.dialtap.cdi.Tap;
import dev.dialtap.cdi.Taps;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import java.util.EnumSet;
import java.util.Optional;

/** Starts DialTap for the web module whose {@code web.xml} lists it, with that module's settings, and stops it. */
public class AnalyticsListener implements ServletContextListener {
    private Runnable stop = () -> {};

    @Override
    public void contextInitialized(ServletContextEvent event) {
        ServletContext module = event.getServletContext();
        ServerFeature.complaint().ifPresent(complaint -> {
            throw new IllegalStateException(complaint);
        });
        Optional<ModuleBeans> beans = ModuleBeans.ofThisModule().filter(ModuleBeans::enablesInterceptor);
        if (SetUp.claim(module)) {
            beans.ifPresentOrElse(enabled -> start(module, enabled), () -> SetUp.sayOff(module));
        }
    }

    @Override
    public void contextDestroyed(ServletContextEvent event) {
        stop.run();
    }

    private void start(ServletContext module, ModuleBeans beans) {
        Taps taps = beans.taps();
        Tap tap = taps.start(beans);
        stop = () -> taps.stop(tap);
        FilterRegistration.Dynamic filter = module.addFilter("dialtap", new AnalyticsFilter(tap));
        filter.setAsyncSupported(true);
        // Only after the declared filters is the server span already started, and still recording at the end.
        filter.addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), true, "/*");
    }
}
