package dev.dialtap.agent;

import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.isStatic;
import static net.bytebuddy.matcher.ElementMatchers.nameStartsWith;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;
import static net.bytebuddy.matcher.ElementMatchers.not;
import static net.bytebuddy.matcher.ElementMatchers.returns;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import java.lang.reflect.Modifier;
import java.util.function.Supplier;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/**
 * Copies the advice into a class's methods. The HTTP clients get no new member, since they may be loaded already, and
 * the JVM then allows none.
 */
final class Weaver {
    private Weaver() {}

    static byte[] advise(ClientClass client, String name, @Nullable ClassLoader loader, byte[] file) {
        ClassFileLocator files = new ClassFileLocator.Compound(
                ClassFileLocator.Simple.of(name, file), ClassFileLocator.ForClassLoader.of(loader));
        TypePool types = TypePool.Default.WithLazyResolution.of(files);
        TypeDescription described = types.describe(name).resolve();
        ByteBuddy byteBuddy = new ByteBuddy().with(TypeValidation.DISABLED);
        DynamicType.Builder<?> type = byteBuddy.decorate(described, files);
        DynamicType.Builder<?> advised = switch (client) {
            case JDK_CLIENT ->
                type.visit(Advice.to(BuiltAdvice.class).on(isConstructor()))
                        .visit(Advice.to(JdkAdvice.Tap.class, JdkAdvice.Send.class)
                                .on(named("send")))
                        .visit(Advice.to(JdkAdvice.Tap.class, JdkAdvice.SendAsync.class)
                                .on(named("sendAsync")));
            case OKHTTP_CLIENT ->
                type.visit(Advice.to(BuiltAdvice.class).on(isConstructor().and(takesArguments(1))))
                        .visit(Advice.to(OkHttpAdvice.NewCall.class).on(namedOneOf("newCall", "newWebSocket")));
            case OKHTTP_CALL -> type.visit(Advice.to(OkHttpAdvice.Enqueue.class).on(named("enqueue")));
            case SDK_OPTIONS ->
                byteBuddy
                        .with(MethodGraph.Compiler.ForDeclaredMethods.INSTANCE)
                        .redefine(described, files)
                        .defineField(Hooks.ORIGIN_FIELD, Object.class, Modifier.PUBLIC | Modifier.TRANSIENT)
                        .visit(Advice.to(SdkAdvice.Derive.class)
                                .on(returns(described).and(not(isStatic()))));
            case SDK_RETRIES -> type.visit(Advice.to(SdkAdvice.Send.class).on(nameStartsWith("executeAsync")));
            case LANGCHAIN4J_RETRIES ->
                type.visit(Advice.to(SdkAdvice.Retry.class)
                        .on(named("withRetryAsync").and(takesArgument(0, Supplier.class))));
        };
        return advised.make(types).getBytes();
    }
}
