package dev.dialtap.it.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Makes writes that Liberty refuses while the client is still connected. */
@WebServlet(value = "/refused/*", asyncSupported = true)
public class RefusedServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;
    private static final byte[] ANSWER = Canned.ANSWER.getBytes(UTF_8);

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        request.getInputStream().readAllBytes();
        ServletOutputStream out = response.getOutputStream();
        if (request.getPathInfo().startsWith("/excess")) {
            response.setContentLength(10);
            out.write(ANSWER);
            out.flush();
            return;
        }
        AsyncContext async = request.startAsync();
        out.setWriteListener(new WriteListener() {
            @Override
            public void onWritePossible() {
                try {
                    // Liberty allows one write for each call of isReady.
                    out.write(ANSWER, 0, 10);
                    out.write(ANSWER, 10, ANSWER.length - 10);
                } catch (IOException refused) {
                    // The entry must show the failure even if the application hides it.
                }
                async.complete();
            }

            @Override
            public void onError(Throwable cause) {
                async.complete();
            }
        });
    }
}
