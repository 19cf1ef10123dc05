package dev.dialtap.cli.report;

import static java.util.stream.Collectors.joining;

import dev.dialtap.cli.format.Column;
import dev.dialtap.cli.format.Table;
import dev.dialtap.cli.read.Entry;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The most expensive sessions. A call without a session id inherits that of its nearest ancestor with one. */
final class DearestSessions {
    private static final int TRACES_NAMED = 3;
    // Callers choose span ids, so the parents could form a cycle.
    private static final int MAX_DEPTH = 100;

    private final int top;
    private final List<Member> members = new ArrayList<>();
    private final Map<Entry.SpanId, Member> bySpan = new HashMap<>();

    private record SessionId(String project, String session) {}

    private record Member(SessionId id, Entry.SpanId parent, Cost cost) {}

    private record Session(SessionId id, List<Member> calls, Cost cost) {
        /** The ids of the session's most expensive traces. */
        String traces() {
            Map<String, BigDecimal> costs = new TreeMap<>();
            calls.forEach(call -> costs.merge(call.parent().tree(), call.cost().amount(), BigDecimal::add));
            return costs.entrySet().stream()
                    .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                    .limit(TRACES_NAMED)
                    .map(Map.Entry::getKey)
                    .collect(joining(" "));
        }
    }

    DearestSessions(int top) {
        this.top = top;
    }

    void add(Entry entry) {
        Entry.Lineage lineage = entry.lineage();
        if (!entry.owner().session().isEmpty() || !lineage.parent().isEmpty()) {
            Member member = new Member(
                    new SessionId(entry.owner().project(), entry.owner().session()),
                    lineage.parentId(),
                    Cost.of(entry));
            members.add(member);
            if (lineage.isKnown()) {
                bySpan.put(lineage.id(), member);
            }
        }
    }

    Table<?> table() {
        Map<SessionId, List<Member>> sessions = new HashMap<>();
        for (Member member : members) {
            Stream.iterate(member, Objects::nonNull, child -> bySpan.get(child.parent()))
                    .limit(MAX_DEPTH)
                    .filter(call -> !call.id().session().isEmpty())
                    .findFirst()
                    .ifPresent(named -> sessions.computeIfAbsent(named.id(), id -> new ArrayList<>())
                            .add(member));
        }
        List<Session> dearest = sessions.entrySet().stream()
                .map(each -> new Session(
                        each.getKey(),
                        each.getValue(),
                        each.getValue().stream().map(Member::cost).reduce(Cost.ZERO, Cost::plus)))
                .filter(session -> session.cost().amount().signum() > 0)
                .sorted(Comparator.comparing((Session session) -> session.cost().amount())
                        .reversed()
                        .thenComparing(session -> session.id().toString()))
                .limit(top)
                .toList();
        return new Table<Session>(
                "dearest_sessions",
                "Dearest sessions",
                List.of(
                        Column.name("project", session -> session.id().project()),
                        Column.name("session", session -> session.id().session()),
                        Column.money("cost", session -> session.cost().amount()),
                        Column.number("calls", session -> session.calls().size()),
                        Column.number(
                                "unpriced_calls", session -> session.cost().unpricedCalls()),
                        Column.text("trace_ids", Session::traces)),
                dearest,
                null);
    }
}
