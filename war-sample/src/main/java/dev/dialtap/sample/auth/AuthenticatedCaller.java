package dev.dialtap.sample.auth;

import java.util.Set;

/**
 * A caller whose credentials are valid.
 *
 * @param owner the same for all calls of this caller, and neither a credential nor personal data
 */
public record AuthenticatedCaller(String owner, Set<String> roles) {}
