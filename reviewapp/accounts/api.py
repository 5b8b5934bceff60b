from typing import Any
from uuid import UUID

from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.validators import validate_email
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts import selectors
from reviewapp.accounts.access import caller
from reviewapp.accounts.mail import address_of, mail_link
from reviewapp.accounts.models import Role, Site
from reviewapp.accounts.services.links import issue_link
from reviewapp.accounts.services.people import add_person, change_person
from reviewapp.accounts.services.sites import add_site, change_site
from reviewapp.accounts.services.tokens import revoke_token
from reviewapp.web.api import validated


class SiteSlugs(serializers.ListField):
    """Plain text in the schema, which must not list what the database holds."""

    child = serializers.SlugField(max_length=50)

    def to_internal_value(self, data: list[str]) -> list[Site]:
        slugs = set(super().to_internal_value(data))
        sites = list(Site.objects.filter(slug__in=slugs))
        if len(sites) < len(slugs):
            raise serializers.ValidationError(_("One of these sites does not exist."))
        return sites

    def to_representation(self, data: Any) -> list[str]:
        return [site.slug for site in data.all()]


class PersonSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="public_id", read_only=True)
    username = serializers.CharField(max_length=150, validators=[UnicodeUsernameValidator()])
    name = serializers.CharField(max_length=150, allow_blank=True, required=False)
    email = serializers.CharField(max_length=254, allow_blank=True, required=False, validators=[validate_email])
    roles = serializers.ListField(child=serializers.ChoiceField(Role.values), min_length=1, max_length=len(Role))
    sites = SiteSlugs(max_length=1000, required=False)
    is_active = serializers.BooleanField(required=False)
    last_login = serializers.DateTimeField(read_only=True, allow_null=True)


class LinkSerializer(serializers.Serializer):
    url = serializers.CharField(help_text="Works once, and is not shown again.")
    expires_at = serializers.DateTimeField()
    mailed = serializers.BooleanField()


class SiteSerializer(serializers.Serializer):
    slug = serializers.SlugField(read_only=True)
    name = serializers.CharField(max_length=100)
    codes = serializers.ListField(
        child=serializers.CharField(max_length=10), max_length=3000, help_text="ICD-10 codes or ranges."
    )


class TokenSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="public_id")
    name = serializers.CharField()
    created_at = serializers.DateTimeField(source="created")
    expires_at = serializers.DateTimeField(source="expiry")


class Own(APIView):
    roles = tuple(Role)

    @extend_schema(summary="Read your own account", responses=PersonSerializer)
    def get(self, request: Request) -> Response:
        return Response(PersonSerializer(caller(request)).data)


class OwnTokens(APIView):
    """Tokens are made on the pages only, so that one token cannot outlive itself through another."""

    roles = tuple(Role)

    @extend_schema(summary="List your tokens", responses=TokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        return Response(TokenSerializer(selectors.tokens_of(caller(request)), many=True).data)


class TokenDetail(APIView):
    roles = tuple(Role)

    @extend_schema(summary="Revoke a token", responses={204: None})
    def delete(self, request: Request, token_id: UUID) -> Response:
        revoke_token(actor=caller(request), token=selectors.revocable_token(caller(request), token_id))
        return Response(status=204)


class People(APIView):
    roles = (Role.ADMIN,)

    @extend_schema(summary="List people", responses=PersonSerializer(many=True))
    def get(self, request: Request) -> Response:
        return Response(PersonSerializer(selectors.people(), many=True).data)

    @extend_schema(summary="Add a person", request=PersonSerializer, responses={201: PersonSerializer})
    def post(self, request: Request) -> Response:
        person = add_person(actor=caller(request), **validated(PersonSerializer, request.data))
        return Response(PersonSerializer(person).data, status=201)


class PersonDetail(APIView):
    roles = (Role.ADMIN,)

    @extend_schema(summary="Read a person", responses=PersonSerializer)
    def get(self, request: Request, person_id: UUID) -> Response:
        return Response(PersonSerializer(selectors.get_person(person_id)).data)

    @extend_schema(summary="Change or deactivate a person", request=PersonSerializer, responses=PersonSerializer)
    def patch(self, request: Request, person_id: UUID) -> Response:
        person = selectors.get_person(person_id)
        changes = PersonSerializer(data=request.data, partial=True)
        changes.is_valid(raise_exception=True)
        person = change_person(actor=caller(request), person=person, **changes.validated_data)
        return Response(PersonSerializer(person).data)


class PersonLink(APIView):
    roles = (Role.ADMIN,)

    @extend_schema(summary="Make an invitation or reset link", request=None, responses={201: LinkSerializer})
    def post(self, request: Request, person_id: UUID) -> Response:
        person = selectors.get_person(person_id)
        link = issue_link(actor=caller(request), person=person)
        issued = {"url": address_of(request, link), "expires_at": link.expires_at}
        return Response(LinkSerializer(issued | {"mailed": mail_link(request, person, link)}).data, status=201)


class Sites(APIView):
    roles = {"GET": (Role.ADMIN, Role.ANALYST), "POST": (Role.ADMIN,)}

    @extend_schema(summary="List sites", responses=SiteSerializer(many=True))
    def get(self, request: Request) -> Response:
        return Response(SiteSerializer(Site.objects.all(), many=True).data)

    @extend_schema(summary="Add a site", request=SiteSerializer, responses={201: SiteSerializer})
    def post(self, request: Request) -> Response:
        site = add_site(actor=caller(request), **validated(SiteSerializer, request.data))
        return Response(SiteSerializer(site).data, status=201)


class SiteDetail(APIView):
    roles = (Role.ADMIN,)

    @extend_schema(summary="Change a site", request=SiteSerializer, responses=SiteSerializer)
    def put(self, request: Request, slug: str) -> Response:
        site = get_object_or_404(Site, slug=slug)
        change_site(actor=caller(request), site=site, **validated(SiteSerializer, request.data))
        return Response(SiteSerializer(site).data)
