package org.fujizuka.runtime.programs;

import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.ACC_SYNTHETIC;
import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;
import static org.fujizuka.runtime.programs.StaticsHolder.ENUM_TO_ENUM;
import static org.fujizuka.runtime.programs.StaticsHolder.RANK_STATICS;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassElement;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.lang.reflect.Field;
import java.util.List;
import java.util.regex.Pattern;
import org.fujizuka.mpi.internal.javarank.RankStatics;

/**
 * Rewrites one class so that each rank has its own static state, as {@link RankStatics} describes.
 * Its fields stay declared and it keeps an empty initialiser, so reflection and serialisation see
 * the class that was compiled.
 */
final class StaticsAdapter implements ClassTransform {
  private static final ClassDesc FIELD = ClassDesc.of(Field.class.getName());
  private static final Pattern ACCESSOR =
      Pattern.compile("[gs]et(Boolean|Byte|Char|Short|Int|Long|Float|Double)?");

  private final ProgramClasses classes;
  private final ClassModel type;
  private final String name;

  /** The classes that are sure to be initialised whenever this class's code runs. */
  private final List<String> own;

  StaticsAdapter(ProgramClasses classes, ClassModel type) {
    this.classes = classes;
    this.type = type;
    name = type.thisClass().asInternalName();
    own = classes.toInitialise(name);
  }

  @Override
  public void accept(ClassBuilder out, ClassElement element) {
    switch (element) {
      // An older interface can have no static method.
      case ClassFileVersion version
          when type.flags().has(AccessFlag.INTERFACE)
              && version.majorVersion() < ClassFile.JAVA_8_VERSION ->
          out.withVersion(ClassFile.JAVA_8_VERSION, 0);
      case MethodModel method when ProgramClasses.isInitialiser(method) ->
          out.withMethodBody(CLASS_INIT_NAME, MTD_void, ACC_STATIC, CodeBuilder::return_);
      case MethodModel method when needsIt(method) ->
          out.transformMethod(
              method,
              MethodTransform.transformingCode(
                  new Body(isEntry(method) ? own : List.of(), isConstructor(method))));
      default -> out.with(element);
    }
  }

  @Override
  public void atEnd(ClassBuilder out) {
    if (ProgramClasses.hasState(type)) {
      out.withMethodBody(
          RankStatics.INITIALISER,
          MTD_void,
          ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC,
          code -> {
            initialise(code, classes.before(type));
            type.methods().stream()
                .filter(ProgramClasses::isInitialiser)
                .flatMap(method -> method.code().stream())
                .findFirst()
                .ifPresentOrElse(
                    body -> code.transform(body, new Body(List.of(), false)), code::return_);
          });
    }
  }

  private static boolean isConstructor(MethodModel method) {
    return method.methodName().equalsString(INIT_NAME);
  }

  /** Whether it may be the first of the class's code to run. */
  private static boolean isEntry(MethodModel method) {
    return isConstructor(method)
        || (method.flags().has(AccessFlag.STATIC)
            && !method.methodName().stringValue().startsWith("lambda$"));
  }

  private boolean needsIt(MethodModel method) {
    return (isEntry(method) && !own.isEmpty())
        || method.code().stream().flatMap(code -> code.elementStream()).anyMatch(this::changes);
  }

  private boolean changes(CodeElement element) {
    return switch (element) {
      case FieldInstruction field when isStatic(field) -> classes.holderOf(field).isPresent();
      case FieldInstruction field -> classes.isEnum(field.owner().asInternalName());
      case NewObjectInstruction made -> !startedBy(made).isEmpty();
      case InvokeInstruction call -> isForName(call) || isReflectiveAccess(call);
      default -> false;
    };
  }

  private static boolean isStatic(FieldInstruction field) {
    return field.opcode() == Opcode.GETSTATIC || field.opcode() == Opcode.PUTSTATIC;
  }

  private List<String> startedBy(NewObjectInstruction made) {
    return classes.toInitialise(made.className().asInternalName()).stream()
        .filter(each -> !own.contains(each))
        .toList();
  }

  /**
   * Whether a call is a {@code Class.forName} that may initialise the class. The form with a module
   * never does.
   */
  private static boolean isForName(InvokeInstruction call) {
    return call.owner().asSymbol().equals(CD_Class)
        && call.name().equalsString("forName")
        && call.typeSymbol().parameterCount() != 2;
  }

  private static boolean isReflectiveAccess(InvokeInstruction call) {
    return call.owner().asSymbol().equals(FIELD)
        && ACCESSOR.matcher(call.name().stringValue()).matches();
  }

  private static void initialise(CodeBuilder code, List<String> names) {
    names.forEach(
        each -> code.invokestatic(StaticsHolder.of(each), StaticsHolder.INITIALISE, MTD_void));
  }

  /** Rewrites the code of one method. */
  private final class Body implements CodeTransform {
    private final List<String> first;

    /** Whether this is an enum's constructor that has yet to call another. */
    private boolean beforeSuperCall;

    Body(List<String> first, boolean constructor) {
      this.first = first;
      beforeSuperCall = constructor && classes.isEnum(name);
    }

    @Override
    public void atStart(CodeBuilder code) {
      initialise(code, first);
    }

    @Override
    public void accept(CodeBuilder code, CodeElement element) {
      if (beforeSuperCall && element instanceof InvokeInstruction call && constructsThis(call)) {
        // From here on, "this" is the constant that all ranks see, since it may be stored.
        beforeSuperCall = false;
        code.with(call)
            .aload(0)
            .invokestatic(RANK_STATICS, "shared", ENUM_TO_ENUM)
            .checkcast(type.thisClass())
            .astore(0);
        return;
      }
      switch (changes(element) ? element : null) {
        case FieldInstruction field when isStatic(field) -> accessStatic(code, field);
        case FieldInstruction field
            when !(beforeSuperCall && field.owner().equals(type.thisClass())) ->
            onOperands(
                code,
                field.opcode() == Opcode.PUTFIELD ? List.of(field.typeSymbol()) : List.of(),
                () -> code.invokestatic(RANK_STATICS, "own", ENUM_TO_ENUM).checkcast(field.owner()),
                field);
        case NewObjectInstruction made -> {
          initialise(code, startedBy(made));
          code.with(made);
        }
        case InvokeInstruction call when isForName(call) -> forName(code, call);
        case InvokeInstruction call -> reflect(code, call);
        case null, default -> code.with(element);
      }
    }

    private boolean constructsThis(InvokeInstruction call) {
      return call.name().equalsString(INIT_NAME)
          && (call.owner().equals(type.thisClass())
              || type.superclass().filter(call.owner()::equals).isPresent());
    }

    private void accessStatic(CodeBuilder code, FieldInstruction field) {
      code.invokestatic(
          StaticsHolder.of(classes.holderOf(field).orElseThrow()),
          field.name().stringValue(),
          field.opcode() == Opcode.GETSTATIC
              ? MethodTypeDesc.of(field.typeSymbol())
              : MethodTypeDesc.of(CD_void, field.typeSymbol()));
    }

    /**
     * Rewrites {@code Class.forName}. The call itself stays in place, since its short form searches
     * its caller's loader.
     */
    private void forName(CodeBuilder code, InvokeInstruction call) {
      if (call.typeSymbol().parameterCount() == 1) {
        code.with(call)
            .invokestatic(RANK_STATICS, "initialised", MethodTypeDesc.of(CD_Class, CD_Class));
      } else {
        code.invokestatic(RANK_STATICS, "forName", call.typeSymbol());
      }
    }

    /**
     * Points a reflective access at the rank's own copy of the field. The call itself stays in
     * place, since it is checked against its caller's rights.
     */
    private void reflect(CodeBuilder code, InvokeInstruction call) {
      onOperands(
          code,
          call.typeSymbol().dropParameterTypes(0, 1).parameterList(),
          () ->
              code.dup2()
                  .invokestatic(
                      RANK_STATICS, "owner", MethodTypeDesc.of(CD_Object, FIELD, CD_Object))
                  .swap()
                  .pop()
                  .swap()
                  .invokestatic(RANK_STATICS, "moved", MethodTypeDesc.of(FIELD, FIELD))
                  .swap(),
          call);
    }

    /** Changes what lies on the stack under a value to be stored, if there is one. */
    private void onOperands(
        CodeBuilder code, List<ClassDesc> value, Runnable change, CodeElement then) {
      if (value.isEmpty()) {
        change.run();
      } else {
        TypeKind kind = TypeKind.from(value.getFirst());
        int local = code.allocateLocal(kind);
        code.storeLocal(kind, local);
        change.run();
        code.loadLocal(kind, local);
      }
      code.with(then);
    }
  }
}
