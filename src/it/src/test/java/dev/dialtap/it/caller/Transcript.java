package dev.dialtap.it.caller;

import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** What the application got from its client. */
final class Transcript {
    private final List<String> pieces = new CopyOnWriteArrayList<>();
    private final int wanted;

    Transcript(int wanted) {
        this.wanted = wanted;
    }

    /** Returns whether the application wants more. */
    boolean add(String piece) {
        pieces.add(piece);
        return pieces.size() < wanted;
    }

    void read(Iterator<String> source) {
        while (pieces.size() < wanted && source.hasNext()) {
            pieces.add(source.next());
        }
    }

    void threw(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            pieces.add(" threw " + cause.getClass().getName());
        }
    }

    @Override
    public String toString() {
        return String.join("", pieces);
    }
}
