package dev.dialtap.internal.privacy.capture;

/** A request header as the entry shows it. Repeated values are joined, masked and truncated. */
public record Header(String name, String value) {}
