package org.fujizuka.runtime.launch;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.mpi.Steps;
import org.fujizuka.mpi.internal.javarank.RankStatics;
import org.fujizuka.mpi.internal.process.RankProgram;

/** Turns a class's {@code main} method into a rank's program. */
public final class MainMethod {
  private MainMethod() {}

  /** Accepts any {@code main} that {@code java} would start. The result takes the arguments. */
  public static Function<List<String>, RankProgram> bind(Class<?> type, boolean staysInModel)
      throws ReflectiveOperationException {
    Method method =
        Stream.concat(Arrays.stream(type.getDeclaredMethods()), Arrays.stream(type.getMethods()))
            .filter(
                each -> each.getName().equals("main") && !Modifier.isPrivate(each.getModifiers()))
            .filter(
                each ->
                    each.getParameterCount() == 0
                        || Arrays.equals(each.getParameterTypes(), new Class<?>[] {String[].class}))
            .max(Comparator.comparingInt(Method::getParameterCount))
            .orElseThrow(
                () ->
                    new BadInput(
                        "class "
                            + type.getName()
                            + " has no main method. Add public static void main(String[] args)."));
    method.setAccessible(true);
    MethodHandle handle = MethodHandles.lookup().unreflect(method);
    if (!Modifier.isStatic(method.getModifiers())) {
      Constructor<?> constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      MethodHandle make = MethodHandles.lookup().unreflectConstructor(constructor);
      handle =
          MethodHandles.foldArguments(
              handle, make.asType(make.type().changeReturnType(method.getDeclaringClass())));
    }
    MethodHandle bound =
        method.getParameterCount() == 0
            ? MethodHandles.dropArguments(handle, 0, String[].class)
            : handle.asFixedArity();
    return arguments ->
        new Bound(
            bound,
            arguments,
            Steps.class.isAssignableFrom(type)
                ? RankProgram.Keeps.REQUESTS
                : RankProgram.Keeps.STACK,
            staysInModel);
  }

  private record Bound(MethodHandle main, List<String> arguments, Keeps keeps, boolean staysInModel)
      implements RankProgram {
    @Override
    public void run() throws Throwable {
      RankStatics.begin();
      main.invoke(arguments.toArray(String[]::new));
    }
  }
}
