package dev.dialtap.internal.web;

import dev.dialtap.internal.liberty.PrivateName;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/** Copies the response's body to the call as the application writes it. It delays no byte and no flush. */
final class TeeResponse extends HttpServletResponseWrapper {
    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private final RequestScope scope;
    private final TeePosition position;
    private @Nullable TeeOutputStream stream;
    private @Nullable TeeWriter writer;

    /** A step that sends something to the client. */
    interface Sending {
        void run() throws IOException;
    }

    TeeResponse(HttpServletResponse response, RequestScope scope, TeePosition position) {
        super(response);
        this.scope = scope;
        this.position = position;
    }

    @Override
    public ServletOutputStream getOutputStream() throws IOException {
        ServletOutputStream original = super.getOutputStream();
        if (!scope.expectsCall()) {
            return original;
        }
        if (stream == null || stream.original() != original) {
            stream = new TeeOutputStream(original, this);
        }
        return stream;
    }

    @Override
    public PrintWriter getWriter() throws IOException {
        PrintWriter original = super.getWriter();
        if (!scope.expectsCall()) {
            return original;
        }
        if (writer == null || writer.original() != original) {
            writer = new TeeWriter(original, this);
        }
        return writer;
    }

    /**
     * Flushes, unless this is the flush that Liberty makes on any wrapped response when the servlet returns. If this
     * tee is the only wrapper, that flush would not happen without DialTap, and would keep the application's filters
     * from setting a status or a header. It is recognised by its caller on the stack, which is slow, so that lookup is
     * skipped once Jakarta REST has written its whole response.
     */
    @Override
    public void flushBuffer() throws IOException {
        boolean becauseOfTheTee = position == TeePosition.CONTAINER
                && !isCommitted()
                && (scope.takeEntityWritten() || PrivateName.SERVLET_RUNNER.is(STACK.getCallerClass()));
        if (!becauseOfTheTee) {
            commit(super::flushBuffer);
        }
    }

    /** Closes the response after a forward. Liberty does so only for a response that is not wrapped. */
    void closeAfterForward() {
        try {
            Closeable body;
            try {
                body = getOutputStream();
            } catch (IllegalStateException writerInUse) {
                body = getWriter();
            }
            body.close();
        } catch (IOException clientLeft) {
            // The tee has marked the call as aborted, and Liberty's own close throws nothing either.
        }
    }

    @Override
    public void reset() {
        super.reset();
        capture().discard();
    }

    @Override
    public void resetBuffer() {
        super.resetBuffer();
        capture().discard();
    }

    @Override
    public void sendError(int status) throws IOException {
        replaceBody(() -> super.sendError(status));
    }

    @Override
    public void sendError(int status, String message) throws IOException {
        replaceBody(() -> super.sendError(status, message));
    }

    @Override
    public void sendRedirect(String location) throws IOException {
        scope.beforeResponse();
        super.sendRedirect(location);
        capture().discard();
        closeIfAtContainer();
    }

    TeePosition position() {
        return position;
    }

    ResponseCapture capture() {
        return scope.responseCapture();
    }

    /** Runs a step that sends the headers and what is buffered. */
    void commit(Sending step) throws IOException {
        beforeCommit();
        try {
            step.run();
        } catch (IOException e) {
            throw capture().writeFailed(e);
        }
    }

    void beforeCommit() {
        scope.beforeResponse();
        capture().flush();
    }

    /** Only a close at the container's tee is final. A filter's wrapper may swallow a close and go on writing. */
    void closeIfAtContainer() {
        if (position == TeePosition.CONTAINER) {
            capture().close();
        }
    }

    /** Discards the captured body first, because Liberty runs the error page inside {@code sendError}. */
    private void replaceBody(Sending step) throws IOException {
        if (!isCommitted()) {
            scope.beforeResponse();
            capture().discard();
        }
        step.run();
        closeIfAtContainer();
    }
}
