package dev.dialtap.sample.settings;

import java.net.URI;

/** An {@code identityProviders.<name>} that can say who holds an opaque token. */
public record UserInfoProvider(String name, URI endpoint) {}
