package dev.dialtap.internal.billing.catalog;

import org.jspecify.annotations.Nullable;

/**
 * What is known of the model to price.
 *
 * @param provider the provider that a setting names, which is then the only one searched
 * @param url the upstream's, without a query
 * @param apiVendor the vendor that defines the call's API. Others copy APIs, so it is used only if the URL names no
 *     provider
 */
public record ModelQuery(
        @Nullable String provider,
        @Nullable String url,
        @Nullable String apiVendor,
        String model) {}
