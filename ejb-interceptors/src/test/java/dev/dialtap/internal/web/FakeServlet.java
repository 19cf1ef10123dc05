package dev.dialtap.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletMapping;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One request and response, with only as much container behind them as the filters use. */
final class FakeServlet {
    final ByteArrayOutputStream sent = new ByteArrayOutputStream();
    final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    final Map<String, Object> attributes = new HashMap<>();
    final List<AsyncListener> listeners = new ArrayList<>();
    final HttpServletRequest request;
    final HttpServletResponse response;
    DispatcherType dispatch = DispatcherType.REQUEST;
    int status = 200;
    boolean committed;
    boolean clientGone;
    private boolean async;

    private interface Methods {
        Object call(String name, Object[] arguments) throws IOException;
    }

    FakeServlet(String path, String body) {
        ServletInputStream in = input(body);
        ServletOutputStream out = output();
        AsyncContext context = fake(
                AsyncContext.class,
                (name, arguments) ->
                        name.equals("addListener") ? listeners.add((AsyncListener) arguments[0]) : raw(name));
        request = fake(HttpServletRequest.class, (name, arguments) -> switch (name) {
            case "getMethod" -> "POST";
            case "getProtocol" -> "HTTP/1.1";
            case "getContextPath" -> "";
            case "getRequestURI", "getServletPath" -> path;
            case "getContentLengthLong" -> -1L;
            case "getDispatcherType" -> dispatch;
            case "getHttpServletMapping" -> fake(HttpServletMapping.class, (any, none) -> null);
            case "getInputStream" -> in;
            case "getAttribute" -> attributes.get((String) arguments[0]);
            case "setAttribute" -> attributes.put((String) arguments[0], arguments[1]);
            case "isAsyncStarted" -> async;
            case "startAsync", "getAsyncContext" -> {
                async = true;
                yield context;
            }
            default -> null;
        });
        response = fake(HttpServletResponse.class, (name, arguments) -> {
            switch (name) {
                case "setStatus" -> status = (int) arguments[0];
                case "setHeader" -> headers.put((String) arguments[0], (String) arguments[1]);
                case "flushBuffer" -> committed = true;
                case "reset", "sendRedirect" -> {
                    sent.reset();
                    headers.clear();
                    status = name.equals("reset") ? 200 : 302;
                }
                default -> {}
            }
            return switch (name) {
                case "getStatus" -> status;
                case "isCommitted" -> committed;
                case "containsHeader" -> headers.containsKey((String) arguments[0]);
                case "getOutputStream" -> out;
                default -> null;
            };
        });
    }

    private Object raw(String getter) {
        return getter.equals("getResponse") ? response : request;
    }

    private static <T> T fake(Class<T> type, Methods methods) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> methods.call(method.getName(), arguments)));
    }

    private static ServletInputStream input(String body) {
        ByteArrayInputStream bytes = new ByteArrayInputStream(body.getBytes(UTF_8));
        return new ServletInputStream() {
            @Override
            public int read() {
                return bytes.read();
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                return bytes.read(into, offset, length);
            }

            @Override
            public boolean isFinished() {
                return bytes.available() == 0;
            }

            @Override
            public boolean isReady() {
                return true;
            }

            @Override
            public void setReadListener(ReadListener listener) {}
        };
    }

    private ServletOutputStream output() {
        return new ServletOutputStream() {
            @Override
            public void write(int value) throws IOException {
                if (clientGone) {
                    throw new IOException("Broken pipe");
                }
                sent.write(value);
            }

            @Override
            public void print(String text) {
                sent.writeBytes(text.getBytes(UTF_8));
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
