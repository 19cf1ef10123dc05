package dev.dialtap.internal.telemetry.otel;

import dev.dialtap.internal.util.ServerClasses;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.Modifier;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Switches off DialTap's OpenTelemetry service provider where it cannot be loaded.
 *
 * <p>Before mpTelemetry-2.1, Liberty's SDK reads an application's service files but hides the interfaces that they
 * name, and a provider that fails to load fails every request. A service file cannot be conditional. But
 * {@link java.util.ServiceLoader} skips a listed class that is in a named Java module. So this class creates such a
 * module, and defines an empty class with the provider's name in it.
 */
public final class ProviderSwitch {
    private static final String PACKAGE = ProviderSwitch.class.getPackageName() + ".spi";
    private static final String PROVIDER = PACKAGE + ".EnrichmentProvider";
    private static final ClassLoader LOADER = ProviderSwitch.class.getClassLoader();

    private static boolean off;

    private ProviderSwitch() {}

    /** Must run before the application's SDK is built. */
    public static synchronized void offUnlessLoadable() throws ReflectiveOperationException, IOException {
        boolean loadable = Stream.of(
                        "io.opentelemetry.sdk.autoconfigure.spi.AutoConfigurationCustomizerProvider",
                        "io.opentelemetry.sdk.logs.export.LogRecordExporter",
                        "io.opentelemetry.api.common.Attributes")
                .allMatch(ServerClasses::provides);
        if (!loadable && !off) {
            definePackageAsModule();
            Class<?> neighbour = Class.forName(PACKAGE + ".package-info", false, LOADER);
            ProviderSwitch.class.getModule().addReads(neighbour.getModule());
            MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup()).defineClass(emptyClass(PROVIDER));
            off = true;
        }
    }

    public static synchronized boolean isOff() {
        return off;
    }

    private static void definePackageAsModule() {
        ModuleDescriptor descriptor = ModuleDescriptor.newOpenModule(PACKAGE)
                .packages(Set.of(PACKAGE))
                .build();
        ModuleReference module = new ModuleReference(descriptor, null) {
            @Override
            public ModuleReader open() throws IOException {
                throw new IOException("The application's class loader reads " + PACKAGE);
            }
        };
        ModuleFinder finder = new ModuleFinder() {
            @Override
            public Optional<ModuleReference> find(String name) {
                return name.equals(PACKAGE) ? Optional.of(module) : Optional.empty();
            }

            @Override
            public Set<ModuleReference> findAll() {
                return Set.of(module);
            }
        };
        Configuration resolved = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of(PACKAGE));
        ModuleLayer.boot().defineModules(resolved, name -> LOADER);
    }

    /** The class file of {@code final class <name> {}}, with no constructor. */
    private static byte[] emptyClass(String name) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(0xCAFEBABE);
        out.writeInt(61); // Java 17
        out.writeShort(5); // Constants 1 to 4 follow: a name and a class, twice.
        writeClassConstant(out, name, 1);
        writeClassConstant(out, Object.class.getName(), 3);
        out.writeShort(Modifier.FINAL);
        out.writeShort(2); // This class
        out.writeShort(4); // Its superclass
        out.writeLong(0); // No interfaces, fields, methods or attributes
        return bytes.toByteArray();
    }

    private static void writeClassConstant(DataOutputStream out, String name, int nameIndex) throws IOException {
        out.writeByte(1);
        out.writeUTF(name.replace('.', '/'));
        out.writeByte(7);
        out.writeShort(nameIndex);
    }
}
