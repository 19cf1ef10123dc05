package dev.dialtap.it.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;

/** Does what applications' servlet filters do: it caches, refuses, maps exceptions, buffers and rewrites. */
@WebFilter(urlPatterns = "/*", asyncSupported = true)
public class HostFilter extends HttpFilter {
    private static final long serialVersionUID = 1L;

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String way = Answer.way(request);
        switch (way) {
            case "filter-cache" -> {
                request.getInputStream().readAllBytes();
                Answer.send(response);
            }
            case "filter-refuses" -> error(response, 403, "not_allowed");
            case "filter-throws" -> throw new ArithmeticException();
            case "filter-maps-exception" -> {
                try {
                    chain.doFilter(request, response);
                } catch (UnsupportedOperationException e) {
                    response.reset();
                    response.setHeader("Caught", e.toString());
                    error(response, 422, "mapped");
                }
            }
            case "filter-changes-status" -> {
                chain.doFilter(request, response);
                response.setStatus(201);
            }
            case "filter-wraps-and-changes-status" -> {
                chain.doFilter(request, new HttpServletResponseWrapper(response));
                response.setStatus(201);
            }
            case "filter-replays-request" ->
                chain.doFilter(new Replay(request, request.getInputStream().readAllBytes()), response);
            case "filter-wraps", "async-in-wrappers", "async-dispatch-with-arguments" ->
                chain.doFilter(new HttpServletRequestWrapper(request), new HttpServletResponseWrapper(response));
            case "cast-to-wrappers" -> chain.doFilter(new TenantRequest(request), new TenantResponse(response));
            case "cast-to-replay" ->
                chain.doFilter(new Replay(request, request.getInputStream().readAllBytes()), response);
            case "filter-encodes-response" -> {
                Buffer buffer = new Buffer(response);
                chain.doFilter(request, buffer);
                response.getOutputStream().write(Base64.getEncoder().encode(buffer.bytes.toByteArray()));
            }
            default -> chain.doFilter(request, response);
        }
    }

    private static void error(HttpServletResponse response, int status, String code) throws IOException {
        response.setStatus(status);
        response.getOutputStream().write(("{\"error\":{\"code\":\"" + code + "\"}}").getBytes(UTF_8));
    }

    static final class TenantRequest extends HttpServletRequestWrapper {
        TenantRequest(HttpServletRequest request) {
            super(request);
        }

        String tenant() {
            return "atlas";
        }
    }

    static final class TenantResponse extends HttpServletResponseWrapper {
        TenantResponse(HttpServletResponse response) {
            super(response);
        }

        void tenant(String name) {
            setHeader("Tenant", name);
        }
    }

    static final class Replay extends HttpServletRequestWrapper {
        private final InputStream body;

        Replay(HttpServletRequest request, byte[] body) {
            super(request);
            this.body = new ByteArrayInputStream(body);
        }

        @Override
        @SuppressWarnings("InputStreamSlowMultibyteRead")
        public ServletInputStream getInputStream() {
            return new ServletInputStream() {
                @Override
                public int read() throws IOException {
                    return body.read();
                }

                @Override
                public boolean isFinished() {
                    return false;
                }

                @Override
                public boolean isReady() {
                    return true;
                }

                @Override
                public void setReadListener(ReadListener listener) {}
            };
        }
    }

    private static final class Buffer extends HttpServletResponseWrapper {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        Buffer(HttpServletResponse response) {
            super(response);
        }

        @Override
        public ServletOutputStream getOutputStream() {
            return new ServletOutputStream() {
                @Override
                public void write(int value) {
                    bytes.write(value);
                }

                @Override
                public boolean isReady() {
                    return true;
                }

                @Override
                public void setWriteListener(WriteListener listener) {}
            };
        }
    }
}
