package dev.dialtap.internal.billing.catalog;

import java.util.Set;
import java.util.regex.Pattern;

/** Tells whether a maker's list price holds at other sellers, which no catalogue states. */
final class Makers {
    // Matches provider/model for models that only the maker and its partners sell, or whose name only one seller uses.
    private static final Pattern ONE_SELLER = Pattern.compile(
            "(anthropic|x-ai|cohere|voyageai|meta|cursor|typesafe|aws|cloudflare|fireworks|databricks)/.*"
                    + "|openai/(?!gpt-oss).*|google/(?!gemma).*|mistral/(mistral-(embed|ocr|moderation)|codestral-embed).*");

    private static final Set<String> RESOLD_AT_LIST_PRICE = Set.of("openai", "anthropic");

    // Azure and AWS each state one batch discount for these makers' models, and the price lists leave it out.
    private static final Pattern HALF_PRICE_IN_BATCHES =
            Pattern.compile("azure/(gpt-(?!oss)|o\\d).*|aws/([a-z-]+\\.)?(anthropic|meta|mistral|amazon)\\..*");

    private Makers() {}

    static boolean isHalfPriceInBatches(ListedModel model) {
        return HALF_PRICE_IN_BATCHES.matcher(model.id()).matches();
    }

    /** Whether the model's weights are closed, so that an unknown host can only be a proxy for its maker. */
    static boolean isClosed(ListedModel model) {
        return ONE_SELLER.matcher(model.id()).matches();
    }

    /**
     * Whether OpenRouter may bill other than its listed price. It bills an open-weight model at the rates of the host
     * it chose.
     */
    static boolean isRoutedToAnyHost(ListedModel model) {
        return model.provider().equals("openrouter")
                && !model.isFree()
                && !ONE_SELLER.matcher(model.model()).matches();
    }

    /** Whether a cloud that has no price of its own in the catalogue charges the maker's. */
    static boolean isResoldAtListPrice(String maker, Model model) {
        return RESOLD_AT_LIST_PRICE.contains(maker) && !model.id().startsWith("gpt-oss");
    }
}
