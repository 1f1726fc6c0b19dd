import { asObject, asString, isList, isObject, stringifyJson, type Json, type JsonObject } from '../json';
import { Undecided } from './budget';

/** The root, or a schema with an `$id`. A fragment is looked up within one. */
interface Resource {
  readonly uri: string;
  readonly schema: JsonObject;
  readonly anchors: Map<Json | undefined, JsonObject>;
}

const HOLDS_DATA = new Set(['const', 'enum', 'default', 'examples']);
const HOLDS_NAMED_SCHEMAS =
  /^(properties|patternProperties|\$defs|definitions|dependentSchemas|dependencies)$/;

/** Where a schema's references lead. Each part of it is visited once, and each reference is followed once. */
export class References {
  private readonly resources = new Map<string, Resource>();
  private readonly homes = new Map<JsonObject, Resource>();
  private readonly dynamicAnchors = new Map<Json | undefined, number>();
  private readonly targets = { $ref: new Map<JsonObject, Json>(), $dynamicRef: new Map<JsonObject, Json>() };

  constructor(root: JsonObject) {
    this.visit(root, this.addResource('https://schema.invalid/', root));
  }

  target(schema: JsonObject, keyword: '$ref' | '$dynamicRef'): Json {
    const known = this.targets[keyword].get(schema);
    if (known !== undefined) return known;
    const target = this.follow(asString(schema[keyword]), this.homes.get(schema));
    const named = `\`${keyword}\` ${stringifyJson(schema[keyword]).slice(0, 100)}`;
    if (!isObject(target) && typeof target !== 'boolean')
      throw new Undecided(`${named} names nothing in the schema`);
    const anchor = keyword === '$dynamicRef' && asObject(target).$dynamicAnchor;
    if (anchor && this.dynamicAnchors.get(anchor) !== 1) throw new Undecided(`${named} has several targets`);
    this.targets[keyword].set(schema, target);
    return target;
  }

  private follow(reference: string, home: Resource | undefined): Json | undefined {
    const [address, fragment = ''] = reference.split('#');
    const resource = address ? this.resources.get(new URL(address, home?.uri).href) : home;
    const [anchor, ...keys] = decodeURIComponent(fragment).split('/');
    let target: Json | undefined = anchor ? resource?.anchors.get(anchor) : resource?.schema;
    for (const escaped of keys) {
      const key = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
      const parent: object = isList(target) ? target : asObject(target);
      target = Object.hasOwn(parent, key) ? (parent as JsonObject)[key] : undefined;
    }
    return target;
  }

  private addResource(uri: string, schema: JsonObject): Resource {
    const resource = { uri, schema, anchors: new Map() };
    this.resources.set(uri, resource);
    return resource;
  }

  private visit(schema: Json | undefined, outer: Resource): void {
    if (isList(schema)) for (const item of schema) this.visit(item, outer);
    if (!isObject(schema)) return;
    // Before 2019-09, an anchor was the fragment of an `$id`.
    const [address, oldAnchor] = asString(schema.$id).split('#');
    const home = address ? this.addResource(new URL(address, outer.uri).href, schema) : outer;
    const { $anchor, $dynamicAnchor } = schema;
    this.homes.set(schema, home);
    for (const anchor of [oldAnchor, $anchor, $dynamicAnchor]) home.anchors.set(anchor, schema);
    this.dynamicAnchors.set($dynamicAnchor, (this.dynamicAnchors.get($dynamicAnchor) ?? 0) + 1);
    for (const [keyword, operand] of Object.entries(schema)) {
      if (HOLDS_DATA.has(keyword)) continue;
      this.visit(
        HOLDS_NAMED_SCHEMAS.test(keyword) ? (Object.values(asObject(operand)) as Json[]) : operand,
        home,
      );
    }
  }
}
