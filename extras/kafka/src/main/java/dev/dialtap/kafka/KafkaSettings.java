package dev.dialtap.kafka;

import static dev.dialtap.kafka.KafkaConfig.PLUGIN;
import static dev.dialtap.kafka.KafkaConfig.refuse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.eclipse.microprofile.config.Config;
import org.jspecify.annotations.Nullable;

/**
 * One web module's settings, checked as far as they can be without a broker.
 *
 * @param partition empty to choose the partition by a hash of the log's id
 * @param producer the configuration for Kafka's producer
 */
record KafkaSettings(
        String topic, OptionalInt partition, Map<String, String> producer, int batchBytes, Secrets secrets) {
    private static final String BROKERS = "bootstrap.servers";
    private static final Pattern TOPIC = Pattern.compile("(?!\\.{1,2}$)[\\w.-]{1,249}");
    private static final Pattern BROKER =
            Pattern.compile("(?:\\w+://)?(?:[\\w.-]+|\\[[\\p{XDigit}:.]+(?:%\\w+)?]):(\\d{1,5})");
    private static final Pattern URL_WITH_USER = Pattern.compile("://[^/]*@");

    /** The producer settings that users cannot change, because the lines' order and durability depend on them. */
    private static final Map<String, String> FIXED = Map.of(
            "acks",
            "all",
            "max.in.flight.requests.per.connection",
            "1",
            "key.serializer",
            ByteArraySerializer.class.getName(),
            "value.serializer",
            ByteArraySerializer.class.getName());

    /** Empty if no broker is named. Throws {@link IllegalStateException} for a setting that cannot be used. */
    static Optional<KafkaSettings> read(Config config) {
        Set<String> known = new HashSet<>(ProducerConfig.configNames());
        known.addAll(List.of("topic", "partition"));
        Map<String, String> given = KafkaConfig.read(config, known);
        return given.containsKey(BROKERS) ? Optional.of(OwnClassLoader.call(() -> of(given))) : Optional.empty();
    }

    /** Omits the producer's settings, since some are secrets. */
    @Override
    public String toString() {
        return "the Kafka topic " + topic + " at " + producer.get(BROKERS);
    }

    private static KafkaSettings of(Map<String, String> given) {
        String topic = given.getOrDefault("topic", "dialtap");
        if (!TOPIC.matcher(topic).matches()) {
            throw refuse("topic", "Write up to 249 of a-z, A-Z, 0-9, dot, dash and underscore.");
        }
        OptionalInt partition = partition(given.get("partition"));
        Map<String, String> producer = producer(given);
        List<String> hidden = new ArrayList<>();
        given.forEach((name, value) -> {
            ConfigDef.ConfigKey key = ProducerConfig.configDef().configKeys().get(name);
            if (name.startsWith(PLUGIN) || (key != null && key.type == ConfigDef.Type.PASSWORD)) {
                hidden.add(value);
            }
        });
        ProducerConfig parsed = parse(producer, new Secrets(hidden));
        // Also hides the passwords that one of Kafka's config providers has filled in.
        parsed.values().values().stream()
                .filter(Password.class::isInstance)
                .forEach(secret -> hidden.add(((Password) secret).value()));
        Secrets secrets = new Secrets(hidden);
        if (given.containsKey("delivery.timeout.ms")
                && parsed.getInt("delivery.timeout.ms")
                        < parsed.getLong("linger.ms") + parsed.getInt("request.timeout.ms")) {
            throw refuse("delivery.timeout.ms", "It must be at least linger.ms plus request.timeout.ms.");
        }
        for (String name : List.of("interceptor.classes", "metric.reporters")) {
            parsed.getList(name).stream()
                    .filter(type -> !OwnClassLoader.has(type))
                    .findFirst()
                    .ifPresent(type -> {
                        throw refuse(name, "The application has no class " + Secrets.printable(type) + ".");
                    });
        }
        SecurityCheck.run(parsed, given.keySet(), secrets);
        return new KafkaSettings(topic, partition, Map.copyOf(producer), parsed.getInt("batch.size"), secrets);
    }

    private static OptionalInt partition(@Nullable String given) {
        if (given != null && !given.matches("\\d{1,9}")) {
            throw refuse("partition", "Write a whole number, from 0 on.");
        }
        return given == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(given));
    }

    private static Map<String, String> producer(Map<String, String> given) {
        Map<String, String> producer = new HashMap<>(FIXED);
        // Kafka's default id is the same in each application of a server, so their MBeans would collide.
        producer.put("client.id", "dialtap-" + UUID.randomUUID().toString().substring(0, 8));
        // Only one request is in flight, so the batch size limits the throughput.
        producer.put("batch.size", "131072");
        producer.put("max.block.ms", "10000");
        given.forEach((name, value) -> {
            if (name.startsWith(PLUGIN)) {
                String own = name.substring(PLUGIN.length());
                if (ProducerConfig.configNames().contains(own)) {
                    throw refuse(name, "It is the producer's own: write " + KafkaConfig.PREFIX + own + ".");
                }
                producer.put(own, value);
            } else if (ProducerConfig.configNames().contains(name)) {
                producer.put(name, checked(name, value));
            }
        });
        return producer;
    }

    private static String checked(String name, String given) {
        String value = switch (name) {
            case BROKERS -> brokers(given);
            case "security.protocol", "sasl.mechanism" -> given.toUpperCase(Locale.ROOT);
            case "compression.type" -> given.toLowerCase(Locale.ROOT);
            case "acks" -> given.equals("-1") ? "all" : given.toLowerCase(Locale.ROOT);
            case "transactional.id", "partitioner.class" ->
                throw refuse(name, "Each log goes to one partition, without transactions. Leave it out.");
            default -> given;
        };
        if (!FIXED.getOrDefault(name, value).equals(value)) {
            throw refuse(name, "Only " + FIXED.get(name) + " keeps every line, whole and in order. Leave it out.");
        }
        if (name.endsWith(".url") && URL_WITH_USER.matcher(value).find()) {
            throw refuse(name, "Kafka logs this URL, so it must hold no user or password.");
        }
        return value;
    }

    private static String brokers(String given) {
        String items = given.matches("(?s)\\[\\s*\".*]") ? given.substring(1, given.length() - 1) : given;
        List<String> brokers = Pattern.compile("[\\h\\v,;\"']+")
                .splitAsStream(items)
                .filter(item -> !item.isEmpty())
                .toList();
        if (brokers.isEmpty() || !brokers.stream().allMatch(KafkaSettings::isBroker)) {
            throw refuse(BROKERS, "Write host:port, or several between commas, with no user, password or comment.");
        }
        return String.join(",", brokers);
    }

    private static boolean isBroker(String address) {
        Matcher parts = BROKER.matcher(address);
        int port = parts.matches() ? Integer.parseInt(parts.group(1)) : 0;
        return port > 0 && port < 65_536;
    }

    private static ProducerConfig parse(Map<String, String> producer, Secrets secrets) {
        try {
            return new ProducerConfig(new HashMap<String, Object>(producer));
        } catch (RuntimeException e) {
            throw refuse("*", secrets.describe(e));
        }
    }
}
