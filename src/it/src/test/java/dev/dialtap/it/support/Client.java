package dev.dialtap.it.support;

import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;

/** HTTP/1.1 calls to a loopback server. Headers are given as names and values in turn. */
public record Client(int port, String prefix) {
    public static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** This client, for paths under a context root. */
    public Client under(String path) {
        return new Client(port, prefix + path);
    }

    public URI uri(String path) {
        return URI.create("http://localhost:" + port + prefix + path);
    }

    public HttpRequest.Builder request(String path, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri(path)).timeout(Patience.LIMIT);
        return headers.length == 0 ? request : request.headers(headers);
    }

    public HttpRequest postRequest(String path, String json, String... headers) {
        return request(path, headers)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json))
                .build();
    }

    public HttpResponse<String> get(String path, String... headers) {
        return send(request(path, headers).build());
    }

    public HttpResponse<String> post(String path, String json, String... headers) {
        return send(postRequest(path, json, headers));
    }

    public CompletableFuture<HttpResponse<String>> postAsync(String path, String json, String... headers) {
        return HTTP.sendAsync(postRequest(path, json, headers), HttpResponse.BodyHandlers.ofString());
    }

    /** Returns with the response's headers. Closing its body leaves the call. */
    public HttpResponse<InputStream> open(String path, String json, String... headers) {
        return send(postRequest(path, json, headers), HttpResponse.BodyHandlers.ofInputStream());
    }

    public static HttpResponse<String> send(HttpRequest request) {
        return send(request, HttpResponse.BodyHandlers.ofString());
    }

    public static <T> HttpResponse<T> send(HttpRequest request, HttpResponse.BodyHandler<T> body) {
        return HTTP.sendAsync(request, body).join();
    }
}
