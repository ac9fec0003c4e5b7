package org.fujizuka.runtime.programs;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.MonitorInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;
import org.fujizuka.mpi.internal.javarank.RankProperties;
import org.fujizuka.mpi.internal.javarank.RankSystem;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites one method for life as a rank: {@code System}'s variables, properties and streams are
 * the rank's, an exit fails the rank alone, and locks are counted, because the JVM would let a
 * fiber pause while it holds one.
 */
final class RankAdapter implements CodeTransform {
  private static final ClassDesc RANK_SYSTEM = ClassDesc.of(RankSystem.class.getName());
  private static final ClassDesc RANK_PROPERTIES = ClassDesc.of(RankProperties.class.getName());
  private static final ClassDesc EXECUTOR = ClassDesc.of(Executor.class.getName());
  private static final Pattern REPLACED =
      Pattern.compile(
          "java/lang/(System\\.(getenv|exit|setIn|setOut|setErr)|Runtime\\.(exit|halt))");
  private static final Pattern PROPERTIES =
      Pattern.compile(
          "java/lang/(System\\.(get|set|clear)Propert(y|ies)|Integer\\.getInteger|Long\\.getLong|Boolean\\.getBoolean)");

  // These two would use the JDK's common pool, whose threads belong to no rank.
  private static final Pattern PARALLEL =
      Pattern.compile("java/util/(stream/\\w+\\.parallel|[\\w/]+\\.parallelStream)");
  private static final Pattern ASYNC =
      Pattern.compile("java/util/concurrent/Complet(ableFuture|ionStage)\\.\\w+Async");

  private static final Pattern LOCKING =
      Pattern.compile("java/util/concurrent/locks/.*Lock\\.(lock|lockInterruptibly|unlock)");

  private final boolean synchronizedMethod;
  private @Nullable Label start;

  private RankAdapter(MethodModel method) {
    synchronizedMethod = method.flags().has(AccessFlag.SYNCHRONIZED);
  }

  static byte[] adapt(byte[] bytes, ClassFile classFile) {
    ClassModel model = classFile.parse(bytes);
    if (model.methods().stream().noneMatch(RankAdapter::needsIt)) {
      return bytes;
    }
    return classFile.transformClass(
        model,
        (builder, element) -> {
          if (element instanceof MethodModel method && needsIt(method)) {
            builder.transformMethod(
                method, MethodTransform.transformingCode(new RankAdapter(method)));
          } else {
            builder.with(element);
          }
        });
  }

  private static boolean needsIt(MethodModel method) {
    return method.flags().has(AccessFlag.SYNCHRONIZED)
        || method.code().stream()
            .flatMap(code -> code.elementStream())
            .anyMatch(
                element ->
                    element instanceof MonitorInstruction
                        || readsStream(element)
                        || (element instanceof InvokeDynamicInstruction site
                            && !adapted(site.bootstrapArgs()).equals(site.bootstrapArgs()))
                        || calls(element, REPLACED)
                        || calls(element, PROPERTIES)
                        || calls(element, PARALLEL)
                        || calls(element, ASYNC)
                        || calls(element, LOCKING));
  }

  private static boolean readsStream(CodeElement element) {
    return element instanceof FieldInstruction field
        && field.owner().asInternalName().equals("java/lang/System");
  }

  /** A lambda's constants, with a reference such as {@code System::getenv} replaced like a call. */
  private static List<ConstantDesc> adapted(List<ConstantDesc> constants) {
    return constants.stream().map(RankAdapter::adapted).toList();
  }

  private static ConstantDesc adapted(ConstantDesc constant) {
    if (!(constant instanceof DirectMethodHandleDesc method)
        || method.kind() != DirectMethodHandleDesc.Kind.STATIC) {
      return constant;
    }
    String name =
        method.owner().descriptorString().replaceAll("^L|;$", "") + "." + method.methodName();
    boolean property = PROPERTIES.matcher(name).matches();
    return property || REPLACED.matcher(name).matches()
        ? MethodHandleDesc.ofMethod(
            method.kind(),
            property ? RANK_PROPERTIES : RANK_SYSTEM,
            method.methodName(),
            method.invocationType())
        : constant;
  }

  private static boolean calls(CodeElement element, Pattern methods) {
    return element instanceof InvokeInstruction call
        && methods.matcher(call.owner().asInternalName() + "." + call.name()).matches();
  }

  @Override
  public void atStart(CodeBuilder code) {
    if (synchronizedMethod) {
      countLock(code, true);
      start = code.newBoundLabel();
    }
  }

  @Override
  public void accept(CodeBuilder code, CodeElement element) {
    switch (element) {
      case InvokeInstruction call
          when calls(call, REPLACED) && call.opcode() == Opcode.INVOKESTATIC ->
          code.invokestatic(RANK_SYSTEM, call.name().stringValue(), call.typeSymbol());
      case InvokeInstruction call when calls(call, REPLACED) ->
          code.invokestatic(
              RANK_SYSTEM,
              "exit",
              call.typeSymbol().insertParameterTypes(0, call.owner().asSymbol()));
      case InvokeInstruction call when calls(call, PROPERTIES) ->
          code.invokestatic(RANK_PROPERTIES, call.name().stringValue(), call.typeSymbol());
      case InvokeInstruction call when calls(call, PARALLEL) ->
          invoke(
              code,
              call,
              call.name().equalsString("parallel") ? "sequential" : "stream",
              call.typeSymbol());
      case InvokeInstruction call
          when calls(call, ASYNC) && !call.typeSymbol().parameterList().contains(EXECUTOR) ->
          invoke(
              code.invokestatic(RANK_SYSTEM, "ownThreads", MethodTypeDesc.of(EXECUTOR)),
              call,
              call.name().stringValue(),
              call.typeSymbol().insertParameterTypes(call.typeSymbol().parameterCount(), EXECUTOR));
      case InvokeInstruction call when calls(call, LOCKING) ->
          countLock(code.with(call), !call.name().equalsString("unlock"));
      case FieldInstruction field when readsStream(field) ->
          code.invokestatic(
              RANK_SYSTEM, field.name().stringValue(), MethodTypeDesc.of(field.typeSymbol()));
      case InvokeDynamicInstruction site ->
          code.invokedynamic(
              DynamicCallSiteDesc.of(
                  site.bootstrapMethod(),
                  site.name().stringValue(),
                  site.typeSymbol(),
                  adapted(site.bootstrapArgs()).toArray(ConstantDesc[]::new)));
      case MonitorInstruction monitor ->
          countLock(code, monitor.opcode() == Opcode.MONITORENTER).with(monitor);
      case ReturnInstruction exit when synchronizedMethod -> countLock(code, false).with(exit);
      default -> code.with(element);
    }
  }

  private static void invoke(
      CodeBuilder code, InvokeInstruction like, String name, MethodTypeDesc type) {
    code.invoke(like.opcode(), like.owner().asSymbol(), name, type, like.isInterface());
  }

  @Override
  public void atEnd(CodeBuilder code) {
    if (start != null) {
      Label thrown = code.newBoundLabel();
      countLock(code.exceptionCatchAll(start, thrown, thrown), false).athrow();
    }
  }

  private static CodeBuilder countLock(CodeBuilder code, boolean taken) {
    return code.invokestatic(RANK_SYSTEM, taken ? "locked" : "unlocked", ConstantDescs.MTD_void);
  }
}
