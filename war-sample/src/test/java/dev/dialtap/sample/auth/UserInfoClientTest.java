package dev.dialtap.sample.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.dialtap.sample.Fixtures;
import dev.dialtap.sample.http.GatewayException;
import dev.dialtap.sample.http.UpstreamClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UserInfoClientTest {
    private final List<String> asked = new CopyOnWriteArrayList<>();
    private final UpstreamClient httpClient = new UpstreamClient(Duration.ofSeconds(30));
    private HttpServer provider;
    private Instant now = Instant.EPOCH;

    @BeforeEach
    void startProvider() throws IOException {
        provider = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        provider.createContext("/", this::answer);
        provider.start();
    }

    @AfterEach
    void stopProvider() {
        provider.stop(0);
        httpClient.close();
    }

    @Test
    void remembersAHolderUntilTheCacheTimeIsOver() {
        UserInfoClient userInfo = userInfo(30_000);

        assertThat(userInfo.userOf("good").orElseThrow().claims().getString("sub"))
                .isEqualTo("ada");
        now = now.plusSeconds(59);
        assertThat(userInfo.userOf("good")).isPresent();
        assertThat(asked).hasSize(1);
        now = now.plusSeconds(1);
        assertThat(userInfo.userOf("good")).isPresent();
        assertThat(asked).hasSize(2);
    }

    @Test
    void remembersADenialOnlyBriefly() {
        UserInfoClient userInfo = userInfo(30_000);

        assertThat(userInfo.userOf("bad")).isEmpty();
        assertThat(userInfo.userOf("bad")).isEmpty();
        now = now.plusSeconds(10);
        assertThat(userInfo.userOf("bad")).isEmpty();
        assertThat(asked).hasSize(2);
    }

    @Test
    void leavesAJwtToTheContainer() {
        assertThat(userInfo(30_000).userOf("eyJh.e30.c2ln")).isEmpty();
        assertThat(asked).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"silent,50", "huge,30000", "html,30000", "down,30000"})
    void refusesWith503WhatCannotBeChecked(String token, int timeoutMs) {
        assertThatThrownBy(() -> userInfo(timeoutMs).userOf(token))
                .isInstanceOfSatisfying(
                        GatewayException.class,
                        error -> assertThat(error.status()).isEqualTo(503));
    }

    private UserInfoClient userInfo(int timeoutMs) {
        return new UserInfoClient(
                Fixtures.settings(
                        "identityProviders.corp.userInfoEndpoint=http://127.0.0.1:"
                                + provider.getAddress().getPort() + "/",
                        "gateway.userInfoTimeoutMs=" + timeoutMs),
                httpClient,
                () -> now);
    }

    private void answer(HttpExchange exchange) throws IOException {
        String token = exchange.getRequestHeaders().getFirst("Authorization").substring("Bearer ".length());
        asked.add(token);
        switch (token) {
            case "good" -> send(exchange, 200, "{\"sub\":\"ada\"}");
            case "huge" -> send(exchange, 200, "{\"sub\":\"" + "a".repeat(40_000) + "\"}");
            case "html" -> send(exchange, 200, "<html>");
            case "down" -> send(exchange, 500, "{}");
            case "silent" -> exchange.sendResponseHeaders(200, 0);
            default -> send(exchange, 401, "{}");
        }
    }

    private static void send(HttpExchange exchange, int status, String body) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }
}
