package dev.dialtap.cli.reconcile;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.reconcile.vendor.Book;
import dev.dialtap.cli.reconcile.vendor.Figure;
import dev.dialtap.cli.reconcile.vendor.Item;
import dev.dialtap.cli.reconcile.vendor.Kind;
import dev.dialtap.cli.reconcile.vendor.ModelNames;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * Adds up the logged calls that a vendor's {@link Book} covers, and pairs the sums with its figures. Not thread-safe.
 */
final class Join {
    private final Book book;
    private final Map<Item, Tally> log = new HashMap<>();

    Join(Book book) {
        this.book = book;
    }

    /** Whether the book covers the call's start or its end. Thread-safe. */
    boolean covers(Entry call) {
        return book.covers(call, call.time()) || book.covers(call, call.answer().ended());
    }

    /** Adds a use under the vendor's name for its model and kind. */
    void add(Entry call, String owner, Use use, String model, Kind kind) {
        if (book.covers(call, call.time())) {
            tally(Item.at(call.time(), model, kind)).add(use, call, owner);
        }
        Instant end = call.answer().ended();
        if (book.covers(call, end)) {
            tally(Item.at(end, model, kind)).addByEnd(use);
        }
    }

    /**
     * Pairs the log's sums with the vendor's. Where one side does not divide a day by model or by kind, the other
     * side's items are added up to match.
     *
     * @param absent the vendor's figure for an item that it does not list
     */
    Map<Item, Pair> pairs(ModelNames models, Figure absent) {
        Map<Item, Figure> listed = new HashMap<>();
        book.figures()
                .forEach((item, figure) -> listed.merge(
                        item.kind() == Kind.OTHER
                                ? item
                                : new Item(item.day(), models.resolve(item.model()), item.kind()),
                        figure,
                        Figure::plus));
        Function<Item, Item> widest = item -> item.wholes().stream()
                .filter(whole -> listed.containsKey(whole) || log.containsKey(whole))
                .findFirst()
                .orElse(item);
        Map<Item, Figure> billed = new HashMap<>();
        listed.forEach((item, figure) ->
                billed.merge(item.kind() == Kind.OTHER ? item : widest.apply(item), figure, Figure::plus));
        Map<Item, Tally> logged = new HashMap<>();
        log.forEach((item, tally) -> logged.merge(widest.apply(item), tally, Tally::plus));

        Map<Item, Pair> pairs = new HashMap<>();
        billed.forEach((item, figure) -> pairs.put(item, new Pair(figure, logged.getOrDefault(item, new Tally()))));
        logged.forEach((item, tally) -> {
            if (!tally.byOwner().isEmpty()) {
                pairs.putIfAbsent(item, new Pair(absent, tally));
            }
        });
        return pairs;
    }

    private Tally tally(Item item) {
        return log.computeIfAbsent(item, unused -> new Tally());
    }
}
