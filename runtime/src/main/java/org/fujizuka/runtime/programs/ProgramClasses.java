package org.fujizuka.runtime.programs;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.constant.ConstantDescs;
import java.lang.reflect.AccessFlag;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Answers what the JVM would when it links and initialises a program's classes, from their files.
 * Names are internal ones, and the JDK's and the emulator's classes are not found.
 */
final class ProgramClasses {
  private final RankClassLoader loader;
  private final Map<String, Optional<ClassModel>> models = new HashMap<>();
  private final Map<String, List<String>> initialised = new HashMap<>();

  ProgramClasses(RankClassLoader loader) {
    this.loader = loader;
  }

  Optional<ClassModel> named(String name) {
    return models.computeIfAbsent(
        name,
        _ ->
            name.startsWith("[") || loader.getParent().getResource(name + ".class") != null
                ? Optional.empty()
                : loader
                    .classFile(name.replace('/', '.'))
                    .map(file -> ClassFile.of().parse(file.bytes())));
  }

  /** Whether a field is static and not a compile-time constant. */
  static boolean isState(FieldModel field) {
    return field.flags().has(AccessFlag.STATIC)
        && !(field.flags().has(AccessFlag.FINAL)
            && field.findAttribute(Attributes.constantValue()).isPresent());
  }

  static boolean isInitialiser(MethodModel method) {
    return method.methodName().equalsString(ConstantDescs.CLASS_INIT_NAME);
  }

  static boolean hasState(ClassModel type) {
    return type.fields().stream().anyMatch(ProgramClasses::isState)
        || type.methods().stream().anyMatch(ProgramClasses::isInitialiser);
  }

  /** Whether a class is an enum, or the body of one of its constants. */
  boolean isEnum(String name) {
    return named(name)
        .flatMap(ClassModel::superclass)
        .map(ClassEntry::asInternalName)
        .filter(parent -> parent.equals("java/lang/Enum") || isEnum(parent))
        .isPresent();
  }

  /** The class whose holder has a static field. */
  Optional<String> holderOf(FieldInstruction access) {
    return resolve(access.owner().asInternalName(), access)
        .filter(ProgramClasses::isState)
        .flatMap(FieldModel::parent)
        .map(type -> type.thisClass().asInternalName());
  }

  private Optional<FieldModel> resolve(String name, FieldInstruction access) {
    return named(name)
        .flatMap(
            type ->
                type.fields().stream()
                    .filter(
                        field ->
                            field.fieldName().equalsString(access.name().stringValue())
                                && field.fieldType().equalsString(access.type().stringValue()))
                    .findFirst()
                    .or(
                        () ->
                            Stream.concat(type.interfaces().stream(), type.superclass().stream())
                                .flatMap(
                                    parent -> resolve(parent.asInternalName(), access).stream())
                                .findFirst()));
  }

  /** The classes with state whose initialisers must be run to initialise this one. */
  List<String> toInitialise(String name) {
    List<String> known = initialised.get(name);
    if (known == null) {
      known =
          named(name).map(type -> hasState(type) ? List.of(name) : before(type)).orElse(List.of());
      initialised.put(name, known);
    }
    return known;
  }

  /**
   * The types that are initialised before a class: its superclass, and its interfaces with default
   * methods.
   */
  List<String> before(ClassModel type) {
    return type.flags().has(AccessFlag.INTERFACE)
        ? List.of()
        : Stream.concat(
                type.superclass().stream()
                    .flatMap(parent -> toInitialise(parent.asInternalName()).stream()),
                interfacesOf(type)
                    .filter(each -> hasState(each) && hasDefaultMethod(each))
                    .map(each -> each.thisClass().asInternalName()))
            .distinct()
            .toList();
  }

  private Stream<ClassModel> interfacesOf(ClassModel type) {
    return type.interfaces().stream()
        .flatMap(entry -> named(entry.asInternalName()).stream())
        .flatMap(each -> Stream.concat(interfacesOf(each), Stream.of(each)));
  }

  private static boolean hasDefaultMethod(ClassModel type) {
    return type.methods().stream()
        .anyMatch(method -> method.code().isPresent() && !method.flags().has(AccessFlag.STATIC));
  }
}
