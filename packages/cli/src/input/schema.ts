/** The part of OpenAPI that the API server holds an object to. */
export interface Schema {
  /** Left out where any value will do. */
  readonly type?: 'object' | 'array' | 'string' | 'integer' | 'number' | 'boolean';
  /** A string names one of the `definitions`. */
  readonly properties?: Readonly<Record<string, Schema | string>>;
  readonly additionalProperties?: Schema | string;
  readonly items?: Schema | string;
  readonly required?: readonly string[];
  readonly default?: unknown;
  readonly enum?: readonly unknown[];
  readonly pattern?: string;
  /** Of a text that matches the pattern. */
  readonly example?: string;
  readonly base64?: true;
  /** Of a number, or of the size of anything else. */
  readonly least?: number;
  readonly most?: number;
  /** The fields that tell a list's items apart. Empty when the items themselves must differ. */
  readonly uniqueBy?: readonly string[];
  /** CEL expressions that must hold, each with what to say when it does not, and of which field. */
  readonly rules?: readonly (readonly [rule: string, message: string, ...field: string[]])[];
}

export interface Schemas {
  /** By kind, and then by `apiVersion`, the preferred first. */
  readonly kinds: Readonly<Record<string, Readonly<Record<string, string>>>>;
  readonly definitions: Readonly<Record<string, Schema>>;
}
