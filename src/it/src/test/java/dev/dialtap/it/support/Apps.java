package dev.dialtap.it.support;

import java.util.List;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** Builds small applications around the packaged module. */
public final class Apps {
    public static final String INTERCEPTOR =
            "<interceptors><class>dev.dialtap.cdi.AnalyticsInterceptor</class></interceptors>";
    public static final String LISTENER =
            "<listener><listener-class>dev.dialtap.web.AnalyticsListener</listener-class></listener>";

    private Apps() {}

    /** A WAR at {@code /<name>} that has DialTap on and logs to {@code log/<name>.log}. Each setting is a line. */
    public static WebArchive war(String name, String... settings) {
        return war(name, INTERCEPTOR, LISTENER, List.of(settings));
    }

    public static WebArchive war(String name, String inBeansXml, String inWebXml, List<String> settings) {
        return ShrinkWrap.create(WebArchive.class, name + ".war")
                .addAsWebInfResource(
                        new StringAsset(
                                "<beans xmlns='https://jakarta.ee/xml/ns/jakartaee' version='4.0' bean-discovery-mode='annotated'>"
                                        + inBeansXml + "</beans>"),
                        "beans.xml")
                .setWebXML(new StringAsset("<web-app xmlns='https://jakarta.ee/xml/ns/jakartaee' version='6.0'>"
                        + inWebXml + "</web-app>"))
                .addAsResource(
                        new StringAsset("analytics.logFile=log/" + name + ".log\n" + String.join("\n", settings)),
                        "META-INF/microprofile-config.properties");
    }

    /** The WAR with the module in its {@code WEB-INF/lib}. */
    public static WebArchive alone(WebArchive war) {
        return war.addAsLibrary(Checkout.MODULE_JAR.toFile());
    }

    /** An EAR of the WARs and, as an EJB module, DialTap. */
    public static EnterpriseArchive ear(String name, WebArchive... wars) {
        return ShrinkWrap.create(EnterpriseArchive.class, name + ".ear")
                .addAsModule(Checkout.MODULE_JAR.toFile())
                .addAsModules(wars);
    }
}
