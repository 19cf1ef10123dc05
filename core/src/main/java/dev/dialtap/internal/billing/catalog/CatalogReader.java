package dev.dialtap.internal.billing.catalog;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a genai-prices v2 document, and says where a broken one goes wrong. */
final class CatalogReader {
    private static final ObjectMapper MAPPER = CatalogMapper.create();

    private CatalogReader() {}

    /**
     * Reads an array of providers, or an object that has them beside a date.
     *
     * @param modified the catalogue's date, unless it states one
     */
    static Catalog read(InputStream bytes, Instant modified) throws IOException, CatalogException {
        try (JsonParser json = MAPPER.createParser(bytes)) {
            try {
                return read(json, modified);
            } catch (JsonProcessingException | CatalogJson.Invalid | NumberFormatException e) {
                throw new CatalogException(describe(e, json));
            }
        }
    }

    private static Catalog read(JsonParser json, Instant modified) throws IOException, CatalogException {
        if (json.nextToken() == null) {
            throw new CatalogException("It is empty.");
        }
        CatalogJson.Document document = json.isExpectedStartObjectToken()
                ? MAPPER.readValue(json, CatalogJson.Document.class)
                : new CatalogJson.Document(
                        null,
                        json.isExpectedStartArrayToken() ? List.of(MAPPER.readValue(json, Provider[].class)) : null);
        if (document.providers() == null) {
            throw new CatalogException("The document must be a genai-prices v2 array of providers.");
        }
        if (json.nextToken() != null) {
            throw new CatalogException("It goes on after its end" + at(json.currentTokenLocation()) + ".");
        }
        Catalog catalog = new Catalog(
                document.providers(),
                document.date() == null
                        ? modified
                        : document.date().atStartOfDay(ZoneOffset.UTC).toInstant());
        if (catalog.modelCount() == 0) {
            throw new CatalogException("It lists no models.");
        }
        return catalog;
    }

    /** Describes a failure by its kind and position. Jackson's messages are not used, since they name Java classes. */
    private static String describe(Throwable failure, JsonParser json) {
        if (failure instanceof JsonMappingException && failure.getCause() != null) {
            return describe(failure.getCause(), json);
        }
        if (failure instanceof StreamConstraintsException || failure instanceof NumberFormatException) {
            return "It must stay within %d bytes, %d levels, %d characters a name and %d digits a number."
                    .formatted(
                            CatalogMapper.MAX_BYTES,
                            CatalogMapper.MAX_DEPTH,
                            CatalogMapper.MAX_NAME,
                            CatalogMapper.MAX_DIGITS);
        }
        String problem;
        if (failure instanceof CatalogJson.Invalid) {
            problem = failure.getMessage();
        } else if (failure instanceof MismatchedInputException mismatch) {
            Class<?> wanted = requireNonNullElse(mismatch.getTargetType(), Object.class);
            problem = wanted.isArray() || Collection.class.isAssignableFrom(wanted)
                    ? "must be an array"
                    : "must be an object";
        } else {
            return "It is not valid JSON"
                    + at(failure instanceof JsonProcessingException syntax ? syntax.getLocation() : null) + ".";
        }
        return "The value " + json.getParsingContext().pathAsPointer() + at(json.currentTokenLocation()) + " " + problem
                + ".";
    }

    private static String at(@Nullable JsonLocation place) {
        return place == null ? "" : " at line " + place.getLineNr() + ", column " + place.getColumnNr();
    }
}
