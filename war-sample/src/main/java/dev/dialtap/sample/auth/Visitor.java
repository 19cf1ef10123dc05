package dev.dialtap.sample.auth;

import java.util.Set;

/**
 * A caller who was let in.
 *
 * @param owner the same for all calls of this caller, and neither a credential nor personal data
 */
public record Visitor(String owner, Set<String> roles) {}
