package dev.dialtap.sample.inspector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.api.AnalyticsStatus;
import dev.dialtap.api.CurrentCall;
import dev.dialtap.sample.auth.Authenticator;
import dev.dialtap.sample.auth.Credentials;
import dev.dialtap.sample.gateway.Deployments;
import dev.dialtap.sample.http.ErrorCode;
import dev.dialtap.sample.http.GatewayException;
import dev.dialtap.sample.http.JsonText;
import dev.dialtap.sample.http.Operation;
import jakarta.inject.Inject;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObjectBuilder;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Serves the inspector's data to callers with the role {@code admin}. It is a servlet, so DialTap does not log it. */
@WebServlet({InspectorDataServlet.STATE, "/inspector/entry"})
public class InspectorDataServlet extends HttpServlet {
    static final String STATE = "/inspector/state";
    private static final long serialVersionUID = 1L;
    private static final String JSON = "application/json";

    @Inject
    private transient Authenticator authenticator;

    @Inject
    private transient CurrentCall currentCall;

    @Inject
    private transient RecentEntries recent;

    @Inject
    private transient SpendTotals totals;

    @Inject
    private transient AnalyticsStatus status;

    @Inject
    private transient Deployments deployments;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            if (!authenticator
                    .authenticate(Credentials.of(request), currentCall.get())
                    .roles()
                    .contains("admin")) {
                throw new GatewayException(ErrorCode.NOT_AN_ADMIN, "The inspector needs the role admin");
            }
            InspectorResponses.send(
                    response,
                    200,
                    JSON,
                    request.getServletPath().equals(STATE)
                            ? state(number(request, "after"))
                            : entry(number(request, "number")));
        } catch (GatewayException error) {
            InspectorResponses.send(
                    response,
                    error.status(),
                    JSON,
                    error.json(Operation.CHAT).toString().getBytes(UTF_8));
        }
    }

    private byte[] state(long after) {
        RecentEntries.Page page = recent.after(after);
        JsonArrayBuilder entries = JsonText.array();
        for (RecentEntries.StoredEntry stored : page.entries()) {
            entries.add(JsonText.object()
                    .add("number", stored.number())
                    .add("whole", stored.whole())
                    .add("entry", stored.outline()));
        }
        JsonObjectBuilder metrics = JsonText.object();
        status.metrics().forEach(metrics::add);
        JsonObjectBuilder settings = JsonText.object();
        status.settings().forEach(settings::add);
        JsonArrayBuilder names = JsonText.array();
        deployments.names().forEach(names::add);
        return JsonText.object()
                .add("oldest", page.oldest())
                .add("completeSince", page.completeSince().toString())
                .add("entries", entries)
                .add("spend", totals.json())
                .add("collects", recent.isOn())
                .add("writer", status.writerState())
                .add("store", status.storeState())
                .add("budgetBytes", status.bodyBudgetBytes())
                .add("metrics", metrics)
                .add("settings", settings)
                .add("deployments", names)
                .build()
                .toString()
                .getBytes(UTF_8);
    }

    private byte[] entry(long number) {
        return recent.get(number)
                .orElseThrow(() -> new GatewayException(
                        ErrorCode.ENTRY_NOT_FOUND, "The inspector no longer has this entry; the log file does"))
                .json();
    }

    private static long number(HttpServletRequest request, String parameter) {
        String text = request.getParameter(parameter);
        try {
            return text == null ? 0 : Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw GatewayException.badRequest("'" + parameter + "' must be the number of an entry");
        }
    }
}
