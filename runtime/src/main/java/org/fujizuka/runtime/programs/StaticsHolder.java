package org.fujizuka.runtime.programs;

import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.ACC_SYNTHETIC;
import static java.lang.classfile.ClassFile.ACC_VOLATILE;
import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_Enum;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.FieldModel;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.util.List;
import org.fujizuka.mpi.internal.javarank.RankStatics;

/**
 * Writes the class whose instances hold one rank's static fields of a program's class. Each field
 * has a static getter and setter of its name, whose calls are as short as the instructions that
 * they replace, so a large initialiser still fits its method.
 */
final class StaticsHolder {
  static final ClassDesc RANK_STATICS = ClassDesc.of(RankStatics.class.getName());
  static final MethodTypeDesc ENUM_TO_ENUM = MethodTypeDesc.of(CD_Enum, CD_Enum);

  /** The static method that only initialises the class. No field of Java's can have its name. */
  static final String INITIALISE = "rank-initialise";

  private static final String SLOT = "rank-slot";
  private static final ClassDesc SLOT_TYPE = ClassDesc.of(RankStatics.Slot.class.getName());

  private final ClassModel type;
  private final ClassDesc holder;
  private final ClassDesc parent;
  private final List<FieldModel> fields;

  private StaticsHolder(ClassModel type, boolean isEnum) {
    this.type = type;
    holder = of(type.thisClass().asInternalName());
    parent = isEnum ? ClassDesc.of(RankStatics.EnumHolder.class.getName()) : CD_Object;
    fields = type.fields().stream().filter(ProgramClasses::isState).toList();
  }

  static ClassDesc of(String internalName) {
    return ClassDesc.ofInternalName(internalName + RankStatics.HOLDER);
  }

  static byte[] write(ClassModel type, boolean isEnum) {
    StaticsHolder writer = new StaticsHolder(type, isEnum);
    return ClassFile.of().build(writer.holder, writer::build);
  }

  private void build(ClassBuilder out) {
    out.withFlags(ACC_PUBLIC | ACC_FINAL | ACC_SYNTHETIC)
        .withSuperclass(parent)
        .withField(SLOT, SLOT_TYPE, ACC_PRIVATE | ACC_STATIC | ACC_FINAL)
        .withMethodBody(
            CLASS_INIT_NAME,
            MTD_void,
            ACC_STATIC,
            code ->
                code.loadConstant(type.thisClass().asSymbol())
                    .invokestatic(RANK_STATICS, "slot", MethodTypeDesc.of(SLOT_TYPE, CD_Class))
                    .putstatic(holder, SLOT, SLOT_TYPE)
                    .return_())
        .withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC, this::construct)
        .withMethodBody(
            INITIALISE, MTD_void, ACC_PUBLIC | ACC_STATIC, code -> load(code).pop().return_());
    fields.forEach(field -> add(out, field));
  }

  private void construct(CodeBuilder code) {
    code.aload(0).invokespecial(parent, INIT_NAME, MTD_void);
    for (FieldModel field : fields) {
      field
          .findAttribute(Attributes.constantValue())
          .ifPresent(
              first ->
                  code.aload(0)
                      .loadConstant(first.constant().constantValue())
                      .putfield(holder, field.fieldName().stringValue(), field.fieldTypeSymbol()));
    }
    code.return_();
  }

  private void add(ClassBuilder out, FieldModel field) {
    String name = field.fieldName().stringValue();
    ClassDesc value = field.fieldTypeSymbol();
    TypeKind kind = TypeKind.from(value);
    out.withField(name, value, ACC_PUBLIC | (field.flags().flagsMask() & ACC_VOLATILE))
        .withMethodBody(
            name,
            MethodTypeDesc.of(value),
            ACC_PUBLIC | ACC_STATIC,
            code -> load(code).getfield(holder, name, value).return_(kind))
        .withMethodBody(
            name,
            MethodTypeDesc.of(CD_void, value),
            ACC_PUBLIC | ACC_STATIC,
            code -> {
              load(code).loadLocal(kind, 0);
              if (field.flags().has(AccessFlag.ENUM)) {
                code.invokestatic(RANK_STATICS, "shared", ENUM_TO_ENUM).checkcast(value);
              }
              code.putfield(holder, name, value).return_();
            });
  }

  private CodeBuilder load(CodeBuilder code) {
    return code.getstatic(holder, SLOT, SLOT_TYPE)
        .invokevirtual(SLOT_TYPE, "holder", MethodTypeDesc.of(CD_Object))
        .checkcast(holder);
  }
}
