package dev.dialtap.cli.format;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.stream.Stream;

/** Formats figures for people: with thousands separators, and the same decimals for all amounts of a table or panel. */
record Rounding(int decimals) {
    private static final int CENTS = 2;
    private static final BigDecimal SMALL = new BigDecimal("0.1");

    /** Rounds to cents, unless all the amounts are so small that cents would hide them. The largest then keeps three digits. */
    static Rounding of(Stream<Cell> amounts) {
        BigDecimal largest = amounts.flatMap(cell -> Stream.ofNullable(cell.number()))
                .map(BigDecimal::abs)
                .reduce(BigDecimal.ZERO, BigDecimal::max);
        boolean small = largest.signum() > 0 && largest.compareTo(SMALL) < 0;
        return new Rounding(small ? largest.scale() - largest.precision() + 3 : CENTS);
    }

    String show(Column.Kind kind, Cell cell) {
        BigDecimal number = cell.number();
        if (number == null) {
            return kind == Column.Kind.NAME ? Names.forPeople(cell.text()) : cell.text();
        }
        if (kind != Column.Kind.MONEY) {
            return withSeparators(number);
        }
        BigDecimal rounded = number.setScale(decimals, RoundingMode.HALF_UP);
        if (rounded.signum() == 0 && number.signum() != 0) {
            return (number.signum() > 0 ? "<" : ">-") + withSeparators(rounded.ulp());
        }
        return withSeparators(rounded);
    }

    private static String withSeparators(BigDecimal number) {
        return String.format(Locale.ROOT, "%,." + Math.max(0, number.scale()) + "f", number);
    }
}
