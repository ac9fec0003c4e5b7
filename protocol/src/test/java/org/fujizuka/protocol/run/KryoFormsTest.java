package org.fujizuka.protocol.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.mpi.Context;
import org.fujizuka.protocol.recording.Activity;
import org.fujizuka.protocol.recording.CriticalPath;
import org.fujizuka.protocol.recording.Leg;
import org.fujizuka.protocol.recording.WaitCause;
import org.fujizuka.protocol.result.Fault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KryoFormsTest {
  private static final Kryo WRITER = KryoForms.kryo();
  private static final Kryo READER = KryoForms.kryo();

  /** Every record and enum that the module compiles to, found apart from the registration. */
  static List<Class<?>> types() throws Exception {
    Path classes = Path.of(Message.class.getResource("Message.class").toURI()).getParent();
    List<Class<?>> types = new ArrayList<>();
    try (Stream<Path> files = Files.walk(classes)) {
      for (Path file :
          files
              .filter(
                  each ->
                      !each.endsWith("package-info.class") && each.toString().endsWith(".class"))
              .toList()) {
        String name = classes.relativize(file).toString().replace(".class", "").replace('/', '.');
        types.add(Class.forName(Message.class.getPackageName() + "." + name));
      }
    }
    return types.stream()
        .filter(
            type ->
                type.isRecord()
                    || type.isEnum()
                    || Message.class.isAssignableFrom(type)
                    || RunMessage.class.isAssignableFrom(type)
                    || HostMessage.class.isAssignableFrom(type))
        // These never travel: there is a time for each activity and cause, and a key is derived.
        .filter(
            type ->
                !type.isInterface()
                    && !Set.of(Activity.class, WaitCause.class, Fault.Key.class, Leg.Key.class)
                        .contains(type))
        .toList();
  }

  private static Object sample(Type type, Random random) throws ReflectiveOperationException {
    if (type instanceof ParameterizedType generic) {
      Type[] of = generic.getActualTypeArguments();
      return of.length == 1
          ? List.of(sample(of[0], random), sample(of[0], random), sample(of[0], random))
          : Map.of(sample(of[0], random), sample(of[1], random));
    }
    Class<?> plain = (Class<?>) type;
    if (plain == Object.class) {
      return sample(Message.class, random);
    } else if (plain == CriticalPath.class) {
      // It holds others of its kind, so it cannot be made from its parts' types alone.
      return CriticalPath.EMPTY
          .then((Leg) sample(Leg.class, random))
          .then((Leg) sample(Leg.class, random));
    } else if (plain.isArray()) {
      Object array = Array.newInstance(plain.componentType(), 1);
      Array.set(array, 0, sample(plain.componentType(), random));
      return array;
    } else if (plain.isEnum()) {
      return plain.getEnumConstants()[random.nextInt(plain.getEnumConstants().length)];
    } else if (plain.isSealed()) {
      return sample(
          plain.getPermittedSubclasses()[random.nextInt(plain.getPermittedSubclasses().length)],
          random);
    } else if (plain.isRecord()) {
      List<Object> parts = new ArrayList<>();
      for (RecordComponent part : plain.getRecordComponents()) {
        parts.add(sample(part.getGenericType(), random));
      }
      return plain
          .getDeclaredConstructor(
              Arrays.stream(plain.getRecordComponents())
                  .map(RecordComponent::getType)
                  .toArray(Class<?>[]::new))
          .newInstance(parts.toArray());
    }
    return switch (plain.getSimpleName()) {
      case "int", "Integer" -> (Object) random.nextInt();
      case "long", "Long" -> random.nextLong();
      case "byte" -> (byte) random.nextInt();
      case "double" -> random.nextDouble();
      case "float" -> random.nextFloat();
      case "BigInteger" -> new BigInteger(100, random).negate();
      case "boolean" -> random.nextBoolean();
      case "String" -> "富岳 " + random.nextInt();
      default -> throw new AssertionError(plain + " has no place in a message");
    };
  }

  private static byte[] written(Kryo kryo, Object value) {
    Output out = new Output(64, -1);
    kryo.writeClassAndObject(out, value);
    return out.toBytes();
  }

  @ParameterizedTest
  @MethodSource("types")
  void everyTypeComesBackAsItWent(Class<?> type) throws ReflectiveOperationException {
    Random random = new Random(1);
    for (int i = 0; i < 4; i++) {
      Object value = sample(type, random);
      Object copy = READER.readClassAndObject(new Input(written(WRITER, value)));
      assertThat(copy).hasSameClassAs(value).usingRecursiveComparison().isEqualTo(value);
    }
  }

  @Test
  void aContextThatAStreamHasHadLatelyTakesOneByte() throws ReflectiveOperationException {
    Random random = new Random(1);
    for (int i = 0; i < 500; i++) {
      Object context = sample(Context.class, random);
      byte[] first = written(WRITER, context);
      byte[] again = written(WRITER, context);
      // Its class takes one or two more.
      assertThat(again).hasSizeLessThanOrEqualTo(3);
      assertThat(READER.readClassAndObject(new Input(first)))
          .isSameAs(READER.readClassAndObject(new Input(again)))
          .usingRecursiveComparison()
          .isEqualTo(context);
    }
  }

  @Test
  void aClassOutsideTheProtocolIsRefusedOnWritingAndOnReading() {
    Kryo lax = new Kryo();
    lax.setRegistrationRequired(false);
    byte[] byName = written(lax, new BitSet());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> written(KryoForms.kryo(), new BitSet()))
        .withMessageContaining("not registered");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> KryoForms.kryo().readClassAndObject(new Input(byName)))
        .withMessageContaining("not registered");
  }
}
