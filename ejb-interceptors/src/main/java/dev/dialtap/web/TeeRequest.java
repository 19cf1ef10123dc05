package dev.dialtap.web;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.call.Call;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Shows the call the request's body as the application reads it. It reads nothing by itself. */
final class TeeRequest extends HttpServletRequestWrapper {
    private final Supplier<@Nullable Call> call;
    private @Nullable ServletInputStream stream;
    private @Nullable BufferedReader reader;

    TeeRequest(HttpServletRequest request, Supplier<@Nullable Call> call) {
        super(request);
        this.call = call;
    }

    @Override
    public ServletInputStream getInputStream() throws IOException {
        ServletInputStream original = super.getInputStream();
        Call open = call.get();
        if (stream == null && open != null) {
            stream = new TeeInputStream(original, open, getContentLengthLong(), getHeader("Content-Encoding"));
        }
        return requireNonNullElse(stream, original);
    }

    @Override
    public BufferedReader getReader() throws IOException {
        BufferedReader original = super.getReader();
        Call open = call.get();
        if (reader == null && open != null) {
            reader = new BufferedReader(new TeeReader(original, open));
        }
        return requireNonNullElse(reader, original);
    }
}
