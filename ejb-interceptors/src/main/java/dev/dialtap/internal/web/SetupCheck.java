package dev.dialtap.internal.web;

import dev.dialtap.cdi.AnalyticsInterceptor;
import dev.dialtap.internal.server.ModuleBeans;
import dev.dialtap.internal.server.OutboundOnlyModules;
import dev.dialtap.web.AnalyticsListener;
import jakarta.servlet.ServletContext;
import java.util.logging.Logger;

/** Logs, once for each web module, which set-up step is missing. */
public final class SetupCheck {
    private static final Logger LOG = Logger.getLogger("dev.dialtap");
    private static final String CLAIMED = SetupCheck.class.getName();
    private static final String INTERCEPTOR_LINE = "<interceptors><class>" + AnalyticsInterceptor.class.getName()
            + "</class></interceptors> to its WEB-INF/beans.xml";
    private static final String LISTENER_LINE = "<listener><listener-class>" + AnalyticsListener.class.getName()
            + "</listener-class></listener> to its WEB-INF/web.xml";

    private SetupCheck() {}

    /** Marks the module as checked, and returns false if it already was. */
    public static synchronized boolean claim(ServletContext module) {
        boolean first = module.getAttribute(CLAIMED) == null;
        module.setAttribute(CLAIMED, true);
        return first;
    }

    public static void warnInterceptorMissing(ServletContext module) {
        LOG.warning("DialTap is off " + (logsOutboundCalls() ? "for inbound calls " : "") + "in " + name(module)
                + ". To switch it on, add " + INTERCEPTOR_LINE);
    }

    /** Reports a missing listener. It logs nothing if the listener has run. */
    static void checkListener(ServletContext module) {
        if (!claim(module) || logsOutboundCalls()) {
            return;
        }
        if (ModuleBeans.ofThisModule().filter(ModuleBeans::enablesInterceptor).isPresent()) {
            LOG.severe("DialTap writes no entries for " + name(module) + ". Add " + LISTENER_LINE);
        } else {
            LOG.info("DialTap is off in " + name(module) + ". To switch it on, add " + INTERCEPTOR_LINE + " and "
                    + LISTENER_LINE);
        }
    }

    private static boolean logsOutboundCalls() {
        return ModuleBeans.ofThisModule()
                .filter(beans ->
                        beans.runtimes().hasThisModule() || (!beans.enablesInterceptor() && OutboundOnlyModules.isOn()))
                .isPresent();
    }

    private static String name(ServletContext module) {
        return "the web module at " + (module.getContextPath().isEmpty() ? "/" : module.getContextPath());
    }
}
