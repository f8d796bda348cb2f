import { ReflectionKind } from "typedoc";

/** The fields of each parameter whose type is written in place, with the function, method or class that takes them. */
export function inlineOptions(project) {
  return project.getReflectionsByKind(ReflectionKind.Parameter).flatMap((parameter) => {
    const callee = parameter.parent.parent;
    const types = parameter.type?.types ?? [parameter.type];
    const fields = types.flatMap((type) => type?.declaration?.children ?? []);
    return callee.inheritedFrom ? [] : fields.map((field) => ({ field, callee }));
  });
}
